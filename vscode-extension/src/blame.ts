import { execFile } from "node:child_process";
import * as vscode from "vscode";
import type { CommandLine } from "./commandLine";

export interface Stage {
  pass: string | null;
  title: string;
  file: string | null;
  line: number;
  state: "unchanged" | "changed" | "not-judged" | "guilty";
  changes: string[];
  reason: string | null;
}

export interface Blame {
  stages: Stage[];
  functions: { name: string; outcome: "agrees" | "broken" | "undecided"; stage: number; message: string }[];
  notJudged: string[];
}

/**
 * Runs `slicewise blame` in a process of its own, which streams a log of any size and ends at once when cancelled.
 * Gives nothing then.
 */
export async function runBlame<Result>(
  { program, args }: CommandLine,
  log: vscode.Uri,
  flags: string[],
  progress: vscode.ProgressOptions,
): Promise<Result | undefined> {
  const unsaved = vscode.workspace.textDocuments.find(
    (document) => document.uri.toString() === log.toString() && (document.isDirty || log.scheme !== "file"),
  );
  const words = ["blame", "--format=json", ...args, ...flags, unsaved ? "-" : log.fsPath];
  return vscode.window.withProgress(
    progress,
    (_progress, cancellation) =>
      new Promise<Result | undefined>((resolve, reject) => {
        const child = execFile(program, words, { maxBuffer: Infinity }, (error, stdout, stderr) => {
          if (cancellation.isCancellationRequested) {
            resolve(undefined);
          } else if (stdout.endsWith("}\n")) {
            resolve(JSON.parse(stdout) as Result);
          } else {
            reject(new Error(stderr.trim() || error?.message));
          }
        });
        cancellation.onCancellationRequested(() => child.kill());
        // It may end before it has read all.
        child.stdin?.on("error", () => undefined).end(unsaved?.getText());
      }),
  );
}
