import { randomUUID } from "node:crypto";
import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { FromPage, ToPage } from "../webview/messages";
import type { CommandLine } from "./commandLine";
import { draw, firstViewOf, noteOn, readCell, subjectsOf, type Subject } from "./heatMapModel";
import { readNpz } from "./npz";
import { runProgram } from "./programs";
import { budgetFlags } from "./settings";

/** A file that a command needs, or the text of one. */
export type Operand = string | { text: string };

/** Shows values as heat maps. The elements stay in the extension, and a page gets only what it draws. */
export class HeatMaps {
  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly commandLine: () => CommandLine,
  ) {}

  /** Shows what a command of slicewise gives to `--save`. */
  async showSavedBy(title: string, command: string, operands: Operand[], flags: string[]): Promise<void> {
    await this.show(title, undefined, async (file) => {
      const files = [];
      for (const [number, operand] of operands.entries()) {
        files.push(typeof operand === "string" ? operand : path.join(path.dirname(file), `${number}.mlir`));
        if (typeof operand !== "string") {
          await fs.writeFile(files[number] ?? "", operand.text);
        }
      }
      const { program, args } = this.commandLine();
      const words = [command, ...args, ...budgetFlags(), ...flags, `--save=${file}`, "--widen", ...files];
      const ending = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: "Computing the values", cancellable: true },
        (_progress, cancellation) => runProgram({ program, args: words }, cancellation),
      );
      if (ending && !(await fs.stat(file).catch(() => undefined))) {
        throw new Error(`There are no values to show. ${ending.stderr.trim().split("\n").at(-1) ?? ""}`);
      }
      return ending !== undefined;
    });
  }

  /** Has `save` write a .npz file, and shows it unless that returns false. `name` replaces the name of its array. */
  async show(title: string, name: string | undefined, save: (file: string) => Promise<boolean>): Promise<void> {
    const folder = await fs.mkdtemp(path.join(tmpdir(), "slicewise-"));
    try {
      const file = path.join(folder, "values.npz");
      if (await save(file)) {
        const nameOf = (key: string) => name ?? key.replace(/^arg(?=\d)/, "argument ").replace(/^result/, "result ");
        this.open(title, subjectsOf(readNpz(await fs.readFile(file)), nameOf));
      }
    } finally {
      await fs.rm(folder, { recursive: true, force: true });
    }
  }

  private open(title: string, subjects: Subject[]): void {
    if (subjects.length === 0) {
      throw new Error("There is nothing to draw, since the value has no elements.");
    }
    const panel = vscode.window.createWebviewPanel("slicewise.heatMap", title, vscode.ViewColumn.Beside, {
      enableScripts: true,
      localResourceRoots: [this.extensionUri],
    });
    const { webview } = panel;
    const answer = (message: FromPage): ToPage | undefined => {
      if ("ready" in message) {
        return {
          subjects: subjects.map((subject, number) => ({
            name: subject.name,
            shape: subject.arrays[0].shape,
            note: noteOn(subject),
            start: firstViewOf(subject, number),
          })),
        };
      }
      const subject = subjects[message.view.subject];
      return (
        subject &&
        ("cell" in message
          ? { reading: readCell(subject, message.view, message.cell) }
          : { drawing: draw(subject, message.view) })
      );
    };
    const listener = webview.onDidReceiveMessage((message: FromPage) => webview.postMessage(answer(message)));
    panel.onDidDispose(() => void listener.dispose());
    const uriOf = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.extensionUri, name)).toString();
    const nonce = randomUUID();
    webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${uriOf("heatMap.css")}"></head>
      <body><script nonce="${nonce}" src="${uriOf("heatMap.js")}"></script></body></html>`;
  }
}
