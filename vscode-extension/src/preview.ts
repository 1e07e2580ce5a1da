import { posix } from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { FrozenTexts } from "./frozenTexts";
import { inform } from "./messages";
import { annotated, gapsOf, type Preview } from "./previewComments";
import type { Server } from "./server";

const previewRequest = new lsp.RequestType<
  { textDocument: lsp.TextDocumentIdentifier; position?: lsp.Position },
  Preview,
  void
>("slicewise/previewCanonicalization");

/** Shows canonicalization as a diff of two read-only texts, so that later edits do not affect it. */
export class Previews implements vscode.Disposable {
  /** The lines of the steps in each preview, by its URI. */
  private readonly stepLines = new Map<string, number[]>();
  // The colour of comments is hard to read on the background of inserted lines. A diff would ignore this
  // decoration if it also changed the font.
  private readonly style = vscode.window.createTextEditorDecorationType({
    color: new vscode.ThemeColor("editor.foreground"),
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.style,
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.stepLines.delete(uri.toString())),
    vscode.window.onDidChangeVisibleTextEditors((editors) => {
      for (const editor of editors) {
        const lines = this.stepLines.get(editor.document.uri.toString()) ?? [];
        editor.setDecorations(
          this.style,
          lines.map((line) => editor.document.lineAt(line).range),
        );
      }
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly texts: FrozenTexts,
  ) {}

  /** Previews the function at the position, or else the file. */
  async show(document: vscode.TextDocument, position?: vscode.Position): Promise<void> {
    const client = await this.server.clientFor(document);
    const before = document.getText();
    const preview = await client.sendRequest(previewRequest, {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
      position: position && client.code2ProtocolConverter.asPosition(position),
    });
    if (preview.steps.length === 0) {
      inform(whyNoStep(preview, position ? "this function" : "this file"));
      return;
    }
    const name = posix.basename(document.uri.path);
    const { text, lineOfFirstStep, commentLines } = annotated(preview);
    const after = this.texts.add(name, text);
    this.stepLines.set(after.toString(), commentLines);
    await vscode.commands.executeCommand(
      "vscode.diff",
      this.texts.add(name, before),
      after,
      `${name} ↔ canonicalized`,
      { selection: new vscode.Range(lineOfFirstStep, 0, lineOfFirstStep, 0) },
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

function whyNoStep(preview: Preview, place: string): string {
  if (preview.outsideFunctions) {
    return "The cursor is not in a function with a body. Move it into one, or preview the file.";
  }
  const [gap] = gapsOf(preview);
  return gap
    ? `No step was taken in ${place}, but not all ops could be tried. Line ${gap.range.start.line + 1}: ${gap.message}.`
    : `Found nothing to canonicalize in ${place}.`;
}
