import { existsSync } from "node:fs";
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
  return { program, args: ["server", `--log=${readText("slicewise.server.logLevel")}`, ...args] };
}

/** The program, and the flags that each of its commands takes. */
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
  return { program: findProgram(extensionPath, log), args };
}

export function findProgram(extensionPath: string, log: vscode.LogOutputChannel): string {
  const setting = "slicewise.server.path";
  const written = readText(setting);
  const chosen = written && resolvePath(written, setting, log);
  if (chosen) {
    if (!which.sync(chosen, { nothrow: true })) {
      throw new SettingError(`The setting ${setting} names ${chosen}, which is not an executable file.`, setting);
    }
    return chosen;
  }
  const packed = path.join(extensionPath, "server", "bin", "slicewise");
  const found = existsSync(packed) ? packed : which.sync("slicewise", { nothrow: true });
  if (!found) {
    throw new SettingError(`The slicewise server was not found. Put slicewise on PATH, or set ${setting}.`, setting);
  }
  return found;
}

/**
 * VS Code hides an untrusted workspace's own values of these settings. A relative path in the user's settings would
 * still let that workspace supply the file, so it gives nothing.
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
