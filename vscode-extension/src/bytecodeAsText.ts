import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { bytecodeScheme } from "./client";
import { messageOf, withoutLinks } from "./messages";
import type { Server } from "./server";

type Conversion = lsp.RequestType<{ uri: string; text?: string }, { output: string }, void>;
const fromBytecode: Conversion = new lsp.RequestType("mlir/convertFromBytecode");
const toBytecode: Conversion = new lsp.RequestType("mlir/convertToBytecode");

export const isBytecode = (file: vscode.Uri) => file.path.endsWith(".mlirbc");
// The added ending gives the text its language, and keeps editors for `*.mlirbc` from claiming it.
export const textUriOf = (file: vscode.Uri) => file.with({ scheme: bytecodeScheme, path: `${file.path}.mlir` });
export const fileUriOf = (text: vscode.Uri) =>
  text.with({ scheme: "file", path: text.path.replace(/(?<=\.mlirbc)\.mlir$/, "") });

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("The text of a bytecode file can only be read and saved.");
}

/** The disk, with each `.mlirbc` file as text. Save As browses it, so all other files are there as they are. */
export class BytecodeAsText implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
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

  readDirectory(uri: vscode.Uri): Thenable<[string, vscode.FileType][]> {
    return vscode.workspace.fs.readDirectory(fileUriOf(uri));
  }

  createDirectory(uri: vscode.Uri): Thenable<void> {
    return vscode.workspace.fs.createDirectory(fileUriOf(uri));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const file = fileUriOf(uri);
    return isBytecode(file) && (await this.stat(uri)).size > 0
      ? Buffer.from(await this.convert(fromBytecode, file))
      : vscode.workspace.fs.readFile(file);
  }

  /** Save As first writes an empty file and reads it back. */
  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const file = fileUriOf(uri);
    const bytes =
      isBytecode(file) && content.length > 0
        ? Buffer.from(await this.convert(toBytecode, uri, { text: new TextDecoder().decode(content) }), "base64")
        : content;
    await vscode.workspace.fs.writeFile(file, bytes);
  }

  private async convert(conversion: Conversion, uri: vscode.Uri, more: { text?: string } = {}): Promise<string> {
    try {
      const client = await this.server.client();
      return (await client.sendRequest(conversion, { uri: client.code2ProtocolConverter.asUri(uri), ...more })).output;
    } catch (error) {
      // VS Code puts this into a notification of its own.
      throw new vscode.FileSystemError(withoutLinks(messageOf(error)));
    }
  }
}
