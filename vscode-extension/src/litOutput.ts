import { basename } from "node:path";

/** An error at a line of the test. */
export interface Failure {
  /** The line number, counted from 0. */
  line: number;
  message: string;
  /** For a failed FileCheck directive, this holds its text and the output in which FileCheck searched. */
  mismatch?: { expected: string; actual: string };
}

export interface Result {
  /** lit's result code, such as PASS or XFAIL. It is empty if the output has none. */
  code: string;
  failures: Failure[];
}

const shownLines = 30;

/** Returns the lines of FileCheck's input from line `first` on, taken from the next input dump in `rest`. */
function dumpedLines(rest: string[], first: number): string {
  const dump = rest.slice(rest.indexOf("<<<<<<"), rest.indexOf(">>>>>>"));
  const shown: string[] = [];
  for (const line of dump) {
    const [, number, text = ""] = /^ *(\d+): (.*)$/.exec(line) ?? [];
    if (Number(number) === first + shown.length && shown.length < shownLines) {
      shown.push(text.trimEnd());
    }
  }
  return shown.join("\n");
}

/** Reads what `lit --verbose` or `slicewise test` prints for one test. */
export function readResult(output: string, testPath: string): Result {
  // lit's own shell puts a bar before what a command prints.
  const lines = output.split(/\r?\n/).map((line) => line.replace(/^# \| ?/, ""));
  const failures: Failure[] = [];
  lines.forEach((text, index) => {
    const [, file = "", chunk = "1", line = "", message = ""] =
      /^(.*?)(?::(\d+) offset )?:(\d+):\d+: error: (.*)$/.exec(text) ?? [];
    if (basename(file) !== basename(testPath)) {
      return;
    }
    const failure: Failure = { line: Number(chunk) + Number(line) - 2, message };
    // The error is followed by the directive, a caret, and a note that says where the search began.
    // For a CHECK-NEXT, the third note points at the first line that came between.
    const start =
      /:(\d+):\d+: note: non-matching line after previous match is here$/.exec(lines[index + 9] ?? "") ??
      /:(\d+):\d+: note: (?:scanning from|found|'next' match was) here$/.exec(lines[index + 3] ?? "");
    if (start) {
      const actual = dumpedLines(lines.slice(index), Number(start[1])) || (lines[index + 4] ?? "");
      failure.mismatch = { expected: lines[index + 1]?.trim() ?? "", actual };
    }
    failures.push(failure);
  });
  const causes = failures.filter(({ message }) => !message.startsWith("this RUN line "));
  const code = /^(X?PASS|X?FAIL|FLAKYPASS|UNSUPPORTED|UNRESOLVED|TIMEOUT): /m.exec(output)?.[1] ?? "";
  const explained = failures.map(({ line, message }) => ({ line, message: `${message}\n\n${output.trim()}` }));
  return { code, failures: causes.length > 0 ? causes : explained };
}
