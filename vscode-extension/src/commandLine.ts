import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { SettingError } from "./messages";
import { readCount, readList, readText } from "./settings";

export interface CommandLine {
  program: string;
  args: string[];
}

export function serverCommandLine(extensionPath: string, log: vscode.LogOutputChannel): CommandLine {
  const { program, args } = commonCommandLine(extensionPath, log);
  const verifier = findVerifier(log);
  if (verifier) {
    args.push("--verifier", verifier);
  }
  return { program, args: ["server", `--log=${readText("slicewise.server.logLevel")}`, ...args] };
}

/** Returns the slicewise program and the flags that both `server` and `blame` take. */
export function commonCommandLine(extensionPath: string, log: vscode.LogOutputChannel): CommandLine {
  const args = [];
  const jobs = readCount("slicewise.server.jobs");
  if (jobs > 0) {
    args.push(`--jobs=${jobs}`);
  }
  for (const [setting, flag] of [
    ["slicewise.dialects.plugins", "--load-dialect-plugin"],
    ["slicewise.dialects.irdlFiles", "--irdl-file"],
  ] as const) {
    const files = readList(setting).flatMap((written) => resolvePath(written, setting, log) ?? []);
    args.push(...files.map((file) => `${flag}=${file}`));
  }
  const lowering = findLowering(log);
  if (lowering) {
    args.push(`--lower=${lowering}`);
  }
  return { program: findProgram(extensionPath, log), args };
}

export function findProgram(extensionPath: string, log: vscode.LogOutputChannel): string {
  const setting = "slicewise.server.path";
  const chosen = programOfSetting(setting, log);
  if (chosen) {
    return path.basename(chosen) === "slicewise-lsp" ? programBeside(chosen, setting) : chosen;
  }
  const packed = path.join(extensionPath, "server", "bin", "slicewise");
  const found = existsSync(packed) ? packed : which.sync("slicewise", { nothrow: true });
  if (!found) {
    throw new SettingError(`The slicewise server was not found. Put slicewise on PATH, or set ${setting}.`, setting);
  }
  return found;
}

/** Returns the lowering's command line, with the path of its program made absolute. */
function findLowering(log: vscode.LogOutputChannel): string | undefined {
  const setting = "slicewise.lower";
  // Any argument may name a script of the workspace.
  const written = vscode.workspace.isTrusted ? readText(setting).trim() : "";
  const program = /^[^\s'"\\]*\/[^\s'"\\]*(?=\s|$)/.exec(written)?.[0];
  if (!program) {
    return written;
  }
  const resolved = resolvePath(program, setting, log);
  return resolved && resolved.replace(/[\s'"\\]/g, "\\$&") + written.slice(program.length);
}

/** Returns the tool that may be run on the stages of a log, to find a guilty pattern. */
export function findPassTool(log: vscode.LogOutputChannel): string | undefined {
  return vscode.workspace.isTrusted ? programOfSetting("slicewise.passes.tool", log) : undefined;
}

/** Returns the verifier's path, which need not exist yet. The server reports that, and uses it once it is built. */
function findVerifier(log: vscode.LogOutputChannel): string | undefined {
  const setting = "slicewise.verifier.path";
  const written = readText(setting);
  if (written.includes("/")) {
    return resolvePath(written, setting, log);
  }
  return written && (lookUp(written) ?? (vscode.workspace.isTrusted ? written : undefined));
}

/** Looks for a program in a trusted workspace folder, and then on PATH. Returns null if there is none. */
function lookUp(name: string): string | null {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder && vscode.workspace.isTrusted && isProgram(path.join(folder, name))
    ? path.join(folder, name)
    : which.sync(name, { nothrow: true });
}

/** Finds `slicewise` next to `slicewise-lsp`, which is only the server. The extension needs other commands too. */
function programBeside(server: string, setting: string): string {
  const found = [server, realpathSync(server)]
    .map((file) => path.join(path.dirname(file), "slicewise"))
    .find(isProgram);
  if (!found) {
    throw new SettingError(
      `The setting ${setting} names ${server}, which is only the language server. ` +
        "The extension needs the program slicewise, and there is none in that folder.",
      setting,
    );
  }
  return found;
}

function isProgram(file: string): boolean {
  return which.sync(file, { nothrow: true }) !== null;
}

/** Returns the program that a setting names, or undefined if the setting is empty or has to be ignored. */
function programOfSetting(setting: string, log: vscode.LogOutputChannel): string | undefined {
  const written = readText(setting);
  if (!written) {
    return undefined;
  }
  if (!written.includes("/")) {
    return programNamed(written, setting, log);
  }
  const file = resolvePath(written, setting, log);
  if (file && !isProgram(file)) {
    throw new SettingError(`The setting ${setting} names ${file}, which is not an executable file.`, setting);
  }
  return file;
}

function programNamed(name: string, setting: string, log: vscode.LogOutputChannel): string | undefined {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const found = lookUp(name);
  if (found) {
    return found;
  }
  if (folder && !vscode.workspace.isTrusted) {
    log.warn(`Ignoring ${name} in ${setting}: it is not on PATH, and the workspace is not trusted.`);
    return undefined;
  }
  const places = folder ? "on PATH or in the workspace folder" : "on PATH";
  throw new SettingError(`The setting ${setting} names ${name}, but there is no such program ${places}.`, setting);
}

/**
 * Makes a path from a setting absolute. Returns undefined for a relative path without a trusted workspace folder: VS
 * Code hides such a workspace's own settings, but a relative path would still let it supply the file.
 */
export function resolvePath(written: string, setting: string, log: vscode.LogOutputChannel): string | undefined {
  const file = written.replace(/^\$\{workspaceFolder\}/, ".").replace(/^~(?=\/)/, homedir);
  if (path.isAbsolute(file)) {
    return file;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    log.warn(`Ignoring ${written} in ${setting}: a relative path needs a trusted workspace folder.`);
    return undefined;
  }
  return path.join(folder.uri.fsPath, file);
}
