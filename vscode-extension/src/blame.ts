import * as vscode from "vscode";
import type { CommandLine } from "./commandLine";
import { runProgram } from "./programs";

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
  const ending = await vscode.window.withProgress(progress, (_progress, cancellation) =>
    runProgram({ program, args: words }, cancellation, { input: unsaved?.getText() }),
  );
  if (ending && !ending.stdout.endsWith("}\n")) {
    throw new Error(ending.stderr.trim() || ending.failure);
  }
  return ending && (JSON.parse(ending.stdout) as Result);
}
