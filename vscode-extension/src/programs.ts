import { execFile } from "node:child_process";
import type * as vscode from "vscode";
import type { CommandLine } from "./commandLine";

export interface Ending {
  /** Empty if it exited with 0. */
  failure: string;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end, without a shell. Gives nothing if it is cancelled. */
export function runProgram(
  { program, args }: CommandLine,
  cancellation: vscode.CancellationToken,
  { input, env }: { input?: string | undefined; env?: NodeJS.ProcessEnv } = {},
): Promise<Ending | undefined> {
  return new Promise((resolve) => {
    const child = execFile(program, args, { maxBuffer: Infinity, env }, (error, stdout, stderr) => {
      listener.dispose();
      resolve(cancellation.isCancellationRequested ? undefined : { failure: error?.message ?? "", stdout, stderr });
    });
    // lit takes its workers down for this signal only.
    const listener = cancellation.onCancellationRequested(() => child.kill("SIGINT"));
    // It may end before it has read all.
    child.stdin?.on("error", () => undefined).end(input);
  });
}
