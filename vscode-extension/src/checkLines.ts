import * as vscode from "vscode";
import { bytecodeScheme } from "./client";
import type { LitTools } from "./litTools";
import { inform, withoutLinks } from "./messages";
import { runProgram } from "./programs";

/** Returns an edit that replaces only the range of lines that differ, so that the cursor and the folds stay. */
function editTo(document: vscode.TextDocument, text: string): vscode.WorkspaceEdit {
  const old = document.getText().split(/(?<=\n)/);
  const lines = text.split(/(?<=\n)/);
  let first = 0;
  while (first < old.length && old[first] === lines[first]) {
    first++;
  }
  while (Math.min(old.length, lines.length) > first && old.at(-1) === lines.at(-1)) {
    old.pop();
    lines.pop();
  }
  const edit = new vscode.WorkspaceEdit();
  const range = document.validateRange(new vscode.Range(first, 0, old.length, 0));
  edit.replace(document.uri, range, lines.slice(first).join(""));
  return edit;
}

/** Writes the CHECK lines of the function at `line`, as an edit that can be undone. */
export async function writeCheckLines(
  tools: LitTools,
  document: vscode.TextDocument,
  line: number,
  flags: string[] = [],
): Promise<void> {
  if (document.uri.scheme === bytecodeScheme) {
    throw new Error("Bytecode has no place for CHECK lines. Save the text as a .mlir file first.");
  }
  const commandLine = tools.own("update-checks", [`--line=${line + 1}`, "--output=-", ...flags, document.uri.fsPath]);
  if (document.uri.scheme !== "file" || (document.isDirty && !(await document.save()))) {
    throw new Error("The RUN lines read the test from its file, so it has to be saved first.");
  }
  const { version } = document;
  const ending = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Executing the RUN lines", cancellable: true },
    (_progress, cancellation) => runProgram(commandLine, cancellation),
  );
  if (!ending) {
    return;
  }
  if (ending.failure) {
    const [reason = "", advice] = (ending.stderr.trim() || ending.failure).split("; --replace ");
    if (!advice) {
      throw new Error(reason);
    }
    if (await vscode.window.showErrorMessage(withoutLinks(reason), "Replace the Hand-Written Checks")) {
      await writeCheckLines(tools, document, line, ["--replace"]);
    }
    return;
  }
  const text = ending.stdout.replace(/^\ufeff/, "");
  if (document.version !== version) {
    throw new Error("Nothing was written: the document has changed.");
  } else if (text === document.getText()) {
    inform("The CHECK lines of this function are up to date.");
  } else if (!(await vscode.workspace.applyEdit(editTo(document, text)))) {
    throw new Error("Nothing was written: the document is read-only.");
  }
}
