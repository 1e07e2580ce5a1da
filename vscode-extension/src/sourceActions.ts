import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { inform } from "./messages";
import type { Server } from "./server";

export const fixAll = "source.fixAll.slicewise";
export const upgradeSyntax = "source.upgrade.slicewise";

export async function applySourceAction(server: Server, document: vscode.TextDocument, kind: string): Promise<void> {
  const client = await server.clientFor(document);
  const { version } = document;
  const actions = await client.sendRequest(lsp.CodeActionRequest.type, {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: lsp.Range.create(0, 0, 0, 0),
    context: { diagnostics: [], only: [kind] },
  });
  const action = actions?.find((found): found is lsp.CodeAction => !lsp.Command.is(found));
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(action?.edit);
  if (!edit) {
    inform(action?.disabled?.reason ?? "Nothing was changed.");
  } else if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
    throw new Error("Nothing was applied: the document has changed, or is read-only.");
  }
}
