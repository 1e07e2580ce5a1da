import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { registerBytecodeEditor } from "./bytecode";
import { Comparisons } from "./comparisons";
import { FrozenTexts } from "./frozenTexts";
import { reportFailure } from "./messages";
import { Previews } from "./preview";
import { RunMarks } from "./runMarks";
import { Runs } from "./runs";
import { Server } from "./server";
import { applySourceAction, fixAll, upgradeSyntax } from "./sourceActions";

let runningServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("slicewise", { log: true });
  const server = (runningServer = new Server(context.extensionPath, log));
  const texts = new FrozenTexts();
  const marks = new RunMarks();
  const runOutput = vscode.window.createOutputChannel("slicewise run");
  const previews = new Previews(server, texts);
  const runs = new Runs(server, marks, runOutput);
  const comparisons = new Comparisons(server, marks, runOutput, texts);

  context.subscriptions.push(
    log,
    server,
    texts,
    marks,
    runOutput,
    registerBytecodeEditor(server),
    vscode.commands.registerCommand("slicewise.restartServer", () => {
      server.restart();
    }),
    vscode.commands.registerCommand("slicewise.showLog", () => {
      log.show();
    }),
    editorCommand("slicewise.fixAll", ({ document }) => applySourceAction(server, document, fixAll)),
    editorCommand("slicewise.upgradeSyntax", ({ document }) => applySourceAction(server, document, upgradeSyntax)),
    editorCommand("slicewise.previewCanonicalization", (editor) =>
      previews.show(editor.document, editor.selection.active),
    ),
    editorCommand("slicewise.previewFileCanonicalization", ({ document }) => previews.show(document)),
    editorCommand("slicewise.runFunction", ({ document, selection }, lens) =>
      runs.run(document, lens?.range?.start ?? selection.active),
    ),
    editorCommand("slicewise.compareWith", ({ document }) => comparisons.compare(document)),
  );
  server.restart();
}

export async function deactivate(): Promise<void> {
  await runningServer?.stop();
}

/** A lens passes its location, and a menu the file's URI. */
type Origin = Partial<lsp.Location> | undefined;

function editorCommand(
  name: string,
  run: (editor: vscode.TextEditor, origin: Origin) => Promise<void>,
): vscode.Disposable {
  return vscode.commands.registerTextEditorCommand(name, (editor, _edit, origin: Origin) => {
    run(editor, origin).catch(reportFailure);
  });
}
