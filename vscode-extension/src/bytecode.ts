import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { bytecodeScheme } from "./client";
import { messageOf, reportFailure, withoutLinks } from "./messages";
import type { Server } from "./server";

type Conversion = lsp.RequestType<{ uri: string }, { output: string }, void>;
const fromBytecode: Conversion = new lsp.RequestType("mlir/convertFromBytecode");
const toBytecode: Conversion = new lsp.RequestType("mlir/convertToBytecode");

// The added ending gives the text its language, and keeps editors for `*.mlirbc` from claiming it.
const textUriOf = (file: vscode.Uri) => file.with({ scheme: bytecodeScheme, path: `${file.path}.mlir` });
const fileUriOf = (text: vscode.Uri) => text.with({ scheme: "file", path: text.path.replace(/\.mlir$/, "") });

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
  );
}

async function replaceWithText(file: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  try {
    if (file.scheme !== "file") {
      throw new Error(`slicewise opens bytecode only from a disk, not from ${file.scheme}.`);
    }
    const document = await vscode.workspace.openTextDocument(textUriOf(file));
    await vscode.window.showTextDocument(document, { viewColumn: panel.viewColumn, preview: false });
  } finally {
    panel.dispose();
  }
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("The text of a bytecode file can only be read and saved.");
}

class BytecodeAsText implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  readonly readDirectory = refuse;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor(private readonly server: Server) {}

  watch(uri: vscode.Uri): vscode.Disposable {
    const file = fileUriOf(uri);
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*.mlirbc"),
    );
    const announce = (changed: vscode.Uri) => {
      if (changed.path === file.path) {
        this.changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      }
    };
    return vscode.Disposable.from(watcher.onDidChange(announce), watcher.onDidCreate(announce), watcher);
  }

  stat(uri: vscode.Uri): Thenable<vscode.FileStat> {
    return vscode.workspace.fs.stat(fileUriOf(uri));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from(await this.convert(fromBytecode, fileUriOf(uri)));
  }

  /** The server converts the open document, whose text is what VS Code is saving. */
  async writeFile(uri: vscode.Uri): Promise<void> {
    await vscode.workspace.fs.writeFile(fileUriOf(uri), Buffer.from(await this.convert(toBytecode, uri), "base64"));
  }

  private async convert(conversion: Conversion, uri: vscode.Uri): Promise<string> {
    try {
      const client = await this.server.client();
      return (await client.sendRequest(conversion, { uri: client.code2ProtocolConverter.asUri(uri) })).output;
    } catch (error) {
      // VS Code puts this into a notification of its own.
      throw new vscode.FileSystemError(withoutLinks(messageOf(error)));
    }
  }
}
