import { posix } from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { inform } from "./messages";
import type { Server } from "./server";

const scheme = "slicewise-preview";

interface Preview {
  text: string;
  steps: { pattern: string; summary: string; outcome: keyof typeof caveats; range: lsp.Range }[];
  notAnalyzed: { message: string; range: lsp.Range }[];
}

const previewRequest = new lsp.RequestType<
  { textDocument: lsp.TextDocumentIdentifier; position?: lsp.Position },
  Preview,
  void
>("slicewise/previewCanonicalization");

const caveats = {
  same: "",
  undecided: " (its meaning could not be compared)",
  hazard: " (not taken: it goes wrong)",
  skipped: " (not taken: it cannot be written into the text)",
};

/** Shows canonicalization as a diff of two read-only texts, which later edits do not put out of step. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private lastId = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  constructor(private readonly server: Server) {}

  /** Previews the function at the position, or else the file. */
  async show(document: vscode.TextDocument, position?: vscode.Position): Promise<void> {
    const client = await this.server.clientFor(document);
    const before = document.getText();
    const preview = await client.sendRequest(previewRequest, {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
      position: position && client.code2ProtocolConverter.asPosition(position),
    });
    const account = accountOf(preview);
    if (!account) {
      inform(`Canonicalization changes nothing in ${position ? "a function at the cursor" : "this file"}.`);
      return;
    }
    const name = posix.basename(document.uri.path);
    await vscode.commands.executeCommand(
      "vscode.diff",
      this.add(name, before),
      this.add(name, account + preview.text),
      `${name} ↔ canonicalized`,
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private add(name: string, text: string): vscode.Uri {
    const path = `/${posix.basename(name, ".mlir")}.mlir`;
    const uri = vscode.Uri.from({ scheme, path, query: String(++this.lastId) });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}

/** The steps, and what was left out, as MLIR comments. */
function accountOf({ steps, notAnalyzed }: Preview): string {
  const comment = (range: lsp.Range, text: string) => `// Line ${range.start.line + 1}: ${text.replace(/\s+/g, " ")}\n`;
  return [
    ...steps.map((step) => comment(step.range, `${step.pattern}: ${step.summary}${caveats[step.outcome]}`)),
    ...notAnalyzed.map((gap) => comment(gap.range, gap.message)),
  ].join("");
}
