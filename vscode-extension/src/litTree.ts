import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import * as path from "node:path";
import { text } from "node:stream/consumers";
import * as vscode from "vscode";

const pattern = "**/*.mlir";
/**
 * Only this many bytes are searched, since RUN lines are at the top and a model may have gigabytes below.
 */
const searchedBytes = 1 << 16;

/** Returns the files of the items, or only of those in a folder. */
function testsIn(items: vscode.TestItemCollection, folder?: vscode.Uri): vscode.Uri[] {
  const isIn = (inner: vscode.Uri, outer: vscode.Uri) => `${inner.path}/`.startsWith(`${outer.path}/`);
  return [...items].flatMap(([, { uri, children }]) => {
    if (!uri || (folder && !isIn(uri, folder) && !isIn(folder, uri))) {
      return [];
    }
    return children.size > 0 ? testsIn(children, folder) : uri;
  });
}

/** Keeps an item for each lit test, under items for its folders. It only reads files. */
export class LitTree implements vscode.Disposable {
  private watcher: vscode.FileSystemWatcher | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(({ uri }) => void this.update(uri)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => void this.update(uri)),
    vscode.workspace.onDidRenameFiles(
      ({ files }) => void this.follow(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri])),
    ),
    vscode.workspace.onDidDeleteFiles(({ files }) => void this.follow(files)),
  );

  constructor(private readonly controller: vscode.TestController) {
    // The whole workspace is searched only when the Test Explorer is opened.
    controller.resolveHandler = controller.refreshHandler = () => this.discover();
    for (const { uri } of vscode.workspace.textDocuments) {
      void this.update(uri);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.watcher?.dispose();
  }

  private async discover(): Promise<void> {
    if (!this.watcher) {
      // A folder that is renamed or deleted gets one event, and its files get none.
      this.watcher = vscode.workspace.createFileSystemWatcher("**");
      this.watcher.onDidChange((uri) => this.update(uri));
      for (const event of [this.watcher.onDidCreate, this.watcher.onDidDelete]) {
        event((uri) => this.follow([uri]));
      }
    }
    for (const uri of [...testsIn(this.controller.items), ...(await vscode.workspace.findFiles(pattern))]) {
      await this.update(uri);
    }
  }

  /** Updates the tests that are or were at these paths, or below them. */
  private async follow(places: readonly vscode.Uri[]): Promise<void> {
    for (const place of places) {
      const isFolder = (await stat(place.fsPath).catch(() => undefined))?.isDirectory();
      const known = place.path.endsWith(".mlir") ? [] : testsIn(this.controller.items, place);
      const found = isFolder ? await vscode.workspace.findFiles(new vscode.RelativePattern(place, pattern)) : [];
      for (const uri of [place, ...known, ...found]) {
        await this.update(uri);
      }
    }
  }

  private async update(uri: vscode.Uri): Promise<void> {
    if (uri.scheme !== "file" || !uri.path.endsWith(".mlir")) {
      return;
    }
    const head = await text(createReadStream(uri.fsPath, { end: searchedBytes })).catch(() => "");
    const line = head.split("\n").findIndex((each) => /\/\/.*RUN:/.test(each));
    const names = vscode.workspace.getWorkspaceFolder(uri)
      ? vscode.workspace.asRelativePath(uri).split("/")
      : [path.basename(uri.fsPath)];
    this.place(this.controller.items, names, uri, line);
  }

  /**
   * Adds or updates a test's item. A negative line removes it, along with the folders that become empty.
   */
  private place(
    items: vscode.TestItemCollection,
    [name = "", ...rest]: string[],
    file: vscode.Uri,
    line: number,
  ): void {
    const uri = vscode.Uri.joinPath(file, ...rest.map(() => ".."));
    const item = items.get(uri.toString()) ?? this.controller.createTestItem(uri.toString(), name, uri);
    if (rest.length > 0) {
      this.place(item.children, rest, file, line);
    } else if (line >= 0) {
      item.range = new vscode.Range(line, 0, line, 0);
    }
    if (rest.length > 0 ? item.children.size === 0 : line < 0) {
      items.delete(item.id);
    } else if (!items.get(item.id)) {
      items.add(item);
    }
  }
}
