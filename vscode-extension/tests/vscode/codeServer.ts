import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

function fromEnvironment(name: string): string {
  const value = process.env[name];
  if (!value) {
    throw new Error(`${name} is not set. Run these tests with tests/editors/run.`);
  }
  return value;
}

export const root = path.resolve(__dirname, "../../..");
export const buildFolder = fromEnvironment("SLICEWISE_BUILD");
export const slicewise = path.join(buildFolder, "bin/slicewise");
const editors = fromEnvironment("SLICEWISE_EDITORS");
const node = path.join(editors, "bin/node");
const installation = path.join(editors, "share/code-server");
const entry = path.join(installation, "out/node/entry.js");
const run = promisify(execFile);

/** VS Code's other extensions would only slow each start. */
const builtInExtensions = ["json", "json-language-features", "log", "markdown-basics", "theme-defaults"];

/** Playwright empties this before a run, so the suites can share a .vsix here. */
export const outputFolder = path.join(buildFolder, "tests/editors");

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.editor.useModal": "off",
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "window.autoDetectColorScheme": true,
};

/** VS Code on loopback, with a temporary home and the extension installed from a .vsix. */
export class CodeServer {
  readonly home = fs.mkdtempSync(path.join(tmpdir(), "slicewise-vscode-"));
  readonly workspace = path.join(this.home, "workspace");
  /** The only place on PATH where a slicewise can be. */
  readonly binFolder = path.join(this.home, "bin");
  readonly dataFolder = path.join(this.home, ".local/share/code-server");
  private readonly builtInFolder = path.join(this.home, "built-in");
  private child: ChildProcess | undefined;

  private readonly env = {
    HOME: this.home,
    PATH: [
      this.binFolder,
      ...fromEnvironment("PATH")
        .split(path.delimiter)
        .filter((folder) => !fs.existsSync(path.join(folder, "slicewise"))),
    ].join(path.delimiter),
    EXTENSIONS_GALLERY: "{}",
    // Otherwise VS Code takes PATH from a login shell.
    VSCODE_CLI: "1",
    NODE_COMPILE_CACHE: fromEnvironment("NODE_COMPILE_CACHE"),
  };

  constructor() {
    fs.mkdirSync(this.binFolder);
    for (const name of builtInExtensions) {
      fs.cpSync(path.join(installation, "lib/vscode/extensions", name), path.join(this.builtInFolder, name), {
        recursive: true,
      });
    }
    this.write(path.join(this.dataFolder, "User/settings.json"), JSON.stringify(quietSettings));
    this.setWorkspaceSettings({});
  }

  /** Writes a file, at a path that is absolute or in the workspace. */
  write(name: string, content: string | Buffer, mode?: number): string {
    const file = path.resolve(this.workspace, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { mode });
    return file;
  }

  read(name: string): string {
    return fs.readFileSync(path.resolve(this.workspace, name), "utf8");
  }

  /** code-server is a remote window, which takes paths only from the user's settings on the remote machine. */
  setUserSettings(settings: object): void {
    this.write(path.join(this.dataFolder, "Machine/settings.json"), JSON.stringify(settings));
  }

  setWorkspaceSettings(settings: object): void {
    this.write(".vscode/settings.json", JSON.stringify(settings));
  }

  async installExtension(vsixFlags: string[] = []): Promise<void> {
    const vsix = path.join(vsixFlags.length ? this.home : outputFolder, "slicewise.vsix");
    if (!fs.existsSync(vsix)) {
      await run(path.join(root, "scripts/vsix"), ["--output", vsix, ...vsixFlags]);
    }
    await run(node, [entry, "--install-extension", vsix], { env: this.env });
  }

  /** Gives the address of the workspace's page. */
  async start(flags: string[] = []): Promise<string> {
    const fixedFlags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-telemetry", "--disable-update-check"];
    fixedFlags.push("--disable-proxy", `--builtin-extensions-dir=${this.builtInFolder}`);
    // In a process group of its own, its extension hosts and their servers can be ended with it.
    const child = spawn(node, [entry, ...fixedFlags, ...flags], {
      env: this.env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.child = child;
    for await (const line of createInterface(child.stdout)) {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) {
        setImmediate(() => child.stdout.resume());
        return `${address}?folder=${encodeURIComponent(this.workspace)}`;
      }
    }
    throw new Error("code-server ended before it listened");
  }

  async dispose(): Promise<void> {
    if (this.child?.pid && this.child.exitCode === null) {
      process.kill(-this.child.pid, "SIGKILL");
      await once(this.child, "exit");
    }
    fs.rmSync(this.home, { recursive: true, maxRetries: 5 });
  }
}
