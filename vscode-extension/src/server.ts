import * as vscode from "vscode";
import { servedDocuments, type Client } from "./client";
import { serverCommandLine } from "./commandLine";
import { messageOf, reportFailure, reportLastingFailure, SettingError } from "./messages";
import { Session } from "./session";
import { readRules, readStartTimeout } from "./settings";
import { StatusItem } from "./statusItem";

const showLog = { title: "Show Log", command: "slicewise.showLog" };
const restart = { title: "Restart", command: "slicewise.restartServer" };

/** Runs the language server, restarts it when its settings change, and tells the user when it fails. */
export class Server implements vscode.Disposable {
  private session: Session | undefined;
  private failure: vscode.Disposable | undefined;
  private readonly status = new StatusItem();
  private readonly subscriptions = vscode.Disposable.from(
    this.status,
    vscode.workspace.onDidChangeConfiguration((change) => {
      this.follow(change).catch(reportFailure);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      this.restart();
    }),
  );

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Returns the client, waiting for a server that is still starting. Throws if no server is running. */
  async client(): Promise<Client> {
    const client = await this.session?.started;
    if (!client) {
      throw new Error("The slicewise server is not running. Its log says why.");
    }
    return client;
  }

  async clientFor(document: vscode.TextDocument): Promise<Client> {
    if (!vscode.languages.match(servedDocuments, document)) {
      throw new Error("slicewise works on MLIR files and untitled MLIR editors, and this editor is neither.");
    }
    return this.client();
  }

  restart(): void {
    void this.stop();
    this.failure?.dispose();
    this.run().catch((error: unknown) => {
      this.log.error(messageOf(error));
      this.status.showFailed(messageOf(error));
      this.failure?.dispose();
      this.failure = reportLastingFailure(error, [restart, showLog]);
    });
  }

  async stop(): Promise<void> {
    const session = this.session;
    this.session = undefined;
    await session?.stop();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Rejects if the server cannot start, or ends without being asked to. */
  private async run(): Promise<void> {
    const commandLine = serverCommandLine(this.extensionPath, this.log);
    const session = (this.session = new Session(commandLine, readRules(), readStartTimeout(), this.log));
    this.status.showStarting();
    const client = await session.started;
    if (client && this.session === session) {
      this.status.showRunning(commandLine.program);
    }
    const reason = await session.ended;
    if (this.session === session) {
      void this.stop();
      throw client
        ? new Error(`The slicewise server stopped: ${reason}`)
        : new SettingError(`The slicewise server did not start: ${reason}`, "slicewise.");
    }
  }

  private async follow(change: vscode.ConfigurationChangeEvent): Promise<void> {
    const affects = (section: string) => change.affectsConfiguration(`slicewise.${section}`);
    if (["server", "dialects", "verifier", "lower"].some(affects) || (affects("rules") && !this.session)) {
      this.restart();
      return;
    }
    const client = await this.session?.started;
    if (affects("inlayHints") || affects("codeLens")) {
      client?.refreshHintsAndLenses();
    }
    if (affects("rules")) {
      await client?.sendRules(readRules());
    }
  }
}
