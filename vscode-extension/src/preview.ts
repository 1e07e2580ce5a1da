import { posix } from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { FrozenTexts } from "./frozenTexts";
import { inform } from "./messages";
import type { Server } from "./server";

interface Preview {
  text: string;
  steps: { pattern: string; summary: string; outcome: keyof typeof caveats; inputs: number; range: lsp.Range }[];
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
export class Previews {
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
    const account = accountOf(preview);
    if (!account) {
      inform(`Canonicalization changes nothing in ${position ? "a function at the cursor" : "this file"}.`);
      return;
    }
    const name = posix.basename(document.uri.path);
    await vscode.commands.executeCommand(
      "vscode.diff",
      this.texts.add(name, before),
      this.texts.add(name, account + preview.text),
      `${name} ↔ canonicalized`,
    );
  }
}

/** The steps, and what was left out, as MLIR comments. */
function accountOf({ steps, notAnalyzed }: Preview): string {
  const comment = (range: lsp.Range, text: string) => `// Line ${range.start.line + 1}: ${text.replace(/\s+/g, " ")}\n`;
  const caveatOf = ({ outcome, inputs }: Preview["steps"][number]) =>
    inputs > 0 ? ` (not proved; inputs on which it agrees: ${inputs})` : caveats[outcome];
  return [
    ...steps.map((step) => comment(step.range, `${step.pattern}: ${step.summary}${caveatOf(step)}`)),
    ...notAnalyzed.map((gap) => comment(gap.range, gap.message)),
  ].join("");
}
