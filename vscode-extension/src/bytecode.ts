import * as vscode from "vscode";
import { BytecodeAsText, fileUriOf, isBytecode, textUriOf } from "./bytecodeAsText";
import { bytecodeScheme } from "./client";
import { reportFailure } from "./messages";
import type { Server } from "./server";

/** Opens a `.mlirbc` file as MLIR text, and saves that text as bytecode. */
export function registerBytecodeEditor(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(bytecodeScheme, new BytecodeAsText(server), { isCaseSensitive: true }),
    // Only a custom editor can claim a binary file. This one gives way to a text editor at once.
    vscode.window.registerCustomEditorProvider("slicewise.bytecode", {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: ({ uri }, panel) => {
        replaceWithText(uri, panel).catch(reportFailure);
      },
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ opened, changed }) => {
      for (const tab of new Set([...opened, ...changed])) {
        replaceSavedCopy(tab).catch(reportFailure);
      }
    }),
  );
}

/** Where a file is edited: bytecode as its text, and any other as it is. */
function editedUriOf(uri: vscode.Uri): vscode.Uri {
  const file = uri.scheme === bytecodeScheme ? fileUriOf(uri) : uri;
  return isBytecode(file) ? textUriOf(file) : file;
}

async function replaceWithText(uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  try {
    if (!["file", bytecodeScheme].includes(uri.scheme)) {
      throw new Error(`slicewise opens bytecode only from a disk, not from ${uri.scheme}.`);
    }
    const document = await vscode.workspace.openTextDocument(editedUriOf(uri));
    await vscode.window.showTextDocument(document, { viewColumn: panel.viewColumn, preview: false });
  } finally {
    panel.dispose();
  }
}

const replacedTabs = new WeakSet<vscode.Tab>();

/** Save As keeps the scheme, whatever name is chosen, which would give the new file two editors. */
async function replaceSavedCopy(tab: vscode.Tab): Promise<void> {
  if (!(tab.input instanceof vscode.TabInputText) || tab.input.uri.scheme !== bytecodeScheme) {
    return;
  }
  const proper = editedUriOf(tab.input.uri);
  const saved = tab.input.uri.toString();
  if (tab.isDirty || replacedTabs.has(tab) || proper.toString() === saved) {
    return;
  }
  replacedTabs.add(tab);
  await vscode.window.showTextDocument(proper, { viewColumn: tab.group.viewColumn, preview: false });
  // VS Code may have made new objects for its tabs by now.
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === saved),
  );
}
