import { createHash } from "node:crypto";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import type { CommandLine } from "./commandLine";
import { runProgram } from "./programs";
import type { RunInput } from "./runInputs";

export interface Stage {
  pass: string | null;
  title: string;
  file: string | null;
  line: number;
  state: "unchanged" | "changed" | "not-judged" | "guilty";
  changes: string[];
  reason: string | null;
}

export interface Verdict {
  name: string;
  outcome: "agrees" | "broken" | "undecided";
  stage: number;
  message: string;
  /** The last stage without the fault. It is absent if there is no fault, and null if the first dump has it. */
  lastGood?: number | null;
  notJudged: { first: number; last: number }[];
  /** Only a difference has the next three. */
  input?: RunInput;
  wrongElements?: { lines: string[] };
  firstWrongValue?: object;
  notes?: { side: "before" | "after"; message: string }[];
  pattern?: string | null;
  whyNoPattern?: string;
}

export interface Blame {
  stages: Stage[];
  functions: Verdict[];
  notJudged: string[];
  remarks: string[];
}

/** Returns the log's open document if its text is not on disk, and undefined otherwise. */
function unsavedDocumentOf(log: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    (document) => document.uri.toString() === log.toString() && (document.isDirty || log.scheme !== "file"),
  );
}

/** Returns a string that changes whenever the text that `runBlame` would read changes. */
export async function revisionOf(log: vscode.Uri): Promise<string> {
  const unsaved = unsavedDocumentOf(log);
  if (unsaved) {
    return `version ${unsaved.version}`;
  }
  const names = await readdir(log.fsPath, { recursive: true }).catch(() => []);
  const files = await Promise.all(
    ["", ...names].map((name) => stat(join(log.fsPath, name), { bigint: true }).catch(() => undefined)),
  );
  const revisions = files.map((file) => (file ? `${file.ino} ${file.size} ${file.mtimeNs}` : "missing"));
  return createHash("sha256").update(revisions.join()).digest("hex");
}

/** Returns the log as a command takes it. */
export function operandOf(log: vscode.Uri): string | { text: string } {
  const unsaved = unsavedDocumentOf(log);
  return unsaved ? { text: unsaved.getText() } : log.fsPath;
}

/**
 * Runs `slicewise blame` in its own process, which streams a log of any size and ends at once when cancelled.
 * Returns what it prints, or undefined if it is cancelled.
 */
export async function runBlame(
  { program, args }: CommandLine,
  log: vscode.Uri,
  flags: string[],
  progress: vscode.ProgressOptions,
): Promise<string | undefined> {
  const operand = operandOf(log);
  const [file, input] = typeof operand === "string" ? [operand] : ["-", operand.text];
  const ending = await vscode.window.withProgress(progress, (_progress, cancellation) =>
    runProgram({ program, args: ["blame", "--format=json", ...args, ...flags, file] }, cancellation, { input }),
  );
  if (ending?.failure && !ending.stdout.endsWith("}\n")) {
    throw new Error(ending.stderr.trim() || ending.failure);
  }
  return ending?.stdout;
}
