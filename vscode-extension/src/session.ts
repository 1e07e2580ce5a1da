import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type * as vscode from "vscode";
import { Client } from "./client";
import type { CommandLine } from "./commandLine";
import { messageOf } from "./messages";
import type { Rules } from "./settings";

/** One run of the server's process. */
export class Session {
  /** Resolves when the process has ended, with the reason. */
  readonly ended: Promise<string>;
  /** Resolves when the server takes requests, or with nothing if it never will. */
  readonly started: Promise<Client | undefined>;

  private readonly child: ChildProcessWithoutNullStreams;
  private readonly client: Client;

  constructor({ program, args }: CommandLine, rules: Rules, log: vscode.LogOutputChannel) {
    log.info(`Starting ${[program, ...args].join(" ")}`);
    this.child = spawn(program, args);
    let lastLine = "";
    createInterface(this.child.stderr).on("line", (line) => {
      log.info(line);
      lastLine = line;
    });
    this.ended = once(this.child, "close").then(() => {
      const { exitCode, signalCode } = this.child;
      return signalCode ? `it got ${signalCode}` : `it exited with status ${String(exitCode)}. ${lastLine}`;
    }, messageOf);

    this.client = new Client(this.child, rules, log);
    this.started = this.client.start().then(
      () => this.client,
      () => {
        // A process that has failed is on its way out, and its own last words say more than a signal.
        setTimeout(() => this.child.kill(), 2000);
        return undefined;
      },
    );
  }

  async stop(): Promise<void> {
    // The client logs why it could not stop in order; the signal below settles it.
    await this.client.dispose().catch(() => undefined);
    this.child.kill();
  }
}
