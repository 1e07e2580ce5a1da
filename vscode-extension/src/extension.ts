import * as vscode from "vscode";
import { registerBytecodeEditor } from "./bytecode";
import { reportFailure } from "./messages";
import { Previews } from "./preview";
import { Server } from "./server";
import { applySourceAction, fixAll, upgradeSyntax } from "./sourceActions";

let runningServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("slicewise", { log: true });
  const server = (runningServer = new Server(context.extensionPath, log));
  const previews = new Previews(server);

  context.subscriptions.push(
    log,
    server,
    previews,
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
  );
  server.restart();
}

export async function deactivate(): Promise<void> {
  await runningServer?.stop();
}

function editorCommand(name: string, run: (editor: vscode.TextEditor) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerTextEditorCommand(name, (editor) => {
    run(editor).catch(reportFailure);
  });
}
