import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";

export interface Note {
  message: string;
  range: lsp.Range;
}

/** A text at the end of a line. Its hover has the details. */
export interface Caption {
  line: number;
  text: string;
  details: string[];
}

/** A code lens that goes on from a result. */
export interface Action {
  line: number;
  title: string;
  run: () => Promise<void>;
}

export interface Marks {
  captions: Caption[];
  faults: vscode.Diagnostic[];
  actions: Action[];
  /** It is disposed with the marks. */
  resources?: vscode.Disposable;
}

export function rangeOf({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function relatedTo(uri: vscode.Uri, notes: Note[], prefix = ""): vscode.DiagnosticRelatedInformation[] {
  return notes.map(
    (note) =>
      new vscode.DiagnosticRelatedInformation(new vscode.Location(uri, rangeOf(note.range)), prefix + note.message),
  );
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** A detail of several lines is a picture, whose columns must line up. */
function hoverOf(detail: string): vscode.MarkdownString {
  const hover = new vscode.MarkdownString();
  return detail.includes("\n") ? hover.appendCodeblock(detail, "text") : hover.appendText(detail);
}

/** Shows the results of each document's last run or comparison in the editor. An edit clears them. */
export class RunMarks implements vscode.Disposable {
  private readonly marks = new Map<vscode.TextDocument, Marks>();
  private readonly lensChanges = new vscode.EventEmitter<void>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("slicewise run");
  private readonly style = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), margin: "0 0 0 2em" },
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.diagnostics,
    this.style,
    this.lensChanges,
    vscode.languages.registerCodeLensProvider("mlir", {
      onDidChangeCodeLenses: this.lensChanges.event,
      provideCodeLenses: (document) =>
        this.marks.get(document)?.actions.map(
          ({ line, title, run }) =>
            new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
              title,
              command: "slicewise.act",
              arguments: [run],
            }),
        ),
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => {
      this.draw();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) {
        this.clear(document);
      }
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      this.clear(document);
    }),
  );

  /** Shows the results. Returns false without showing them if the document is closed or has another version. */
  show(document: vscode.TextDocument, version: number, marks: Marks): boolean {
    if (document.isClosed || document.version !== version) {
      marks.resources?.dispose();
      return false;
    }
    this.clear(document);
    for (const fault of marks.faults) {
      fault.source = "slicewise run";
    }
    this.diagnostics.set(document.uri, marks.faults);
    this.marks.set(document, marks);
    this.draw();
    return true;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private clear(document: vscode.TextDocument): void {
    this.marks.get(document)?.resources?.dispose();
    if (this.marks.delete(document)) {
      this.diagnostics.delete(document.uri);
      this.draw();
    }
  }

  private draw(): void {
    this.lensChanges.fire();
    for (const editor of vscode.window.visibleTextEditors) {
      const decorations = this.marks.get(editor.document)?.captions.map(({ line, text, details }) => {
        const { end } = editor.document.lineAt(line).range;
        return {
          range: new vscode.Range(end, end),
          renderOptions: { after: { contentText: cut(text, 160) } },
          hoverMessage: details.map((detail) => hoverOf(cut(detail, 4000))),
        };
      });
      editor.setDecorations(this.style, decorations ?? []);
    }
  }
}
