import { posix } from "node:path";
import * as vscode from "vscode";

export const frozenScheme = "slicewise-preview";

/** Read-only MLIR texts, such as the sides of a diff. */
export class FrozenTexts implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  /** The texts that links lead to, which must outlive their editors. */
  private readonly held = new Set<string>();
  private lastId = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(frozenScheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()) ?? "// This text is no longer kept.\n",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      this.dropIfUnused(uri.toString());
    }),
  );

  /** Adds a text that is kept until its editor is closed. */
  add(name: string, text: string): vscode.Uri {
    const path = `/${posix.basename(name, ".mlir")}.mlir`;
    const uri = vscode.Uri.from({ scheme: frozenScheme, path, query: String(++this.lastId) });
    this.texts.set(uri.toString(), text);
    return uri;
  }

  /** Keeps a text until the result is disposed too. */
  hold(uri: vscode.Uri): vscode.Disposable {
    const key = uri.toString();
    this.held.add(key);
    return new vscode.Disposable(() => {
      this.held.delete(key);
      if (!vscode.workspace.textDocuments.some((document) => document.uri.toString() === key)) {
        this.dropIfUnused(key);
      }
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private dropIfUnused(key: string): void {
    if (!this.held.has(key)) {
      this.texts.delete(key);
    }
  }
}
