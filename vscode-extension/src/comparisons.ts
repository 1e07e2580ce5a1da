import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import type { FrozenTexts } from "./frozenTexts";
import { inform } from "./messages";
import { rangeOf, relatedTo, type Note, type RunMarks } from "./runMarks";
import type { Server } from "./server";
import { readBudget } from "./settings";
import { runTask } from "./tasks";

interface FunctionComparison {
  name: string;
  outcome: "agrees" | "differs" | "undecided";
  message: string;
  remarks: string[];
  proved: boolean;
  assumptions?: string[];
  whyNotProved?: string;
  before: { range: lsp.Range; notes: Note[] };
  after: { range: lsp.Range; notes: Note[] };
  replay?: string;
}

interface Comparison {
  version: number;
  functions: FunctionComparison[];
  onlyBefore: string[];
  onlyAfter: string[];
  beforeError: string;
  afterError: string;
}

interface Version {
  name: string;
  text: string;
}

/** Implements "Compare with…", which runs the functions of a document and another version on the same inputs. */
export class Comparisons {
  constructor(
    private readonly server: Server,
    private readonly marks: RunMarks,
    private readonly channel: vscode.OutputChannel,
    private readonly texts: FrozenTexts,
  ) {}

  async compare(document: vscode.TextDocument): Promise<void> {
    const client = await this.server.clientFor(document);
    const before = await chooseVersion(document);
    if (!before) {
      return;
    }
    const comparison = await runTask<Comparison>(
      client,
      `Comparing with ${before.name}`,
      "slicewise/compareFunctions",
      {
        textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
        before: before.text,
        budget: readBudget(),
      },
    );
    if (!comparison) {
      return;
    }
    const { functions, version } = comparison;
    const beforeUri = this.texts.add(before.name, before.text);
    const differences = functions
      .filter(({ outcome }) => outcome === "differs")
      .map(({ message, ...sides }) => {
        const text = `differs from ${before.name}: ${message}`;
        const difference = new vscode.Diagnostic(rangeOf(sides.after.range), text, vscode.DiagnosticSeverity.Error);
        difference.relatedInformation = [
          ...relatedTo(beforeUri, sides.before.notes, "before: "),
          ...relatedTo(document.uri, sides.after.notes, "after: "),
        ];
        return difference;
      });
    const captions = functions.map((compared) => ({
      line: compared.after.range.start.line,
      text: verdictOf(compared),
      details: detailsOf(compared),
    }));
    const summary = summaryOf(comparison, before.name);
    this.channel.replace([...functions.flatMap(detailsOf), summary, ""].join("\n"));
    if (!this.marks.show(document, version, captions, differences)) {
      this.channel.show(true);
    }
    inform(summary);
  }
}

function verdictOf({ outcome, message }: FunctionComparison): string {
  return outcome === "undecided" ? `undecided: ${message}` : message;
}

function detailsOf(compared: FunctionComparison): string[] {
  const replay = compared.replay ? [`To repeat it: ${compared.replay}`] : [];
  const proof = compared.whyNotProved
    ? [`It is not proved: ${compared.whyNotProved}.`]
    : (compared.assumptions ?? []).map((assumption) => `The proof assumes that ${assumption}.`);
  return [`@${compared.name}: ${verdictOf(compared)}`, ...proof, ...compared.remarks, ...replay];
}

function summaryOf({ functions, onlyBefore, onlyAfter, beforeError, afterError }: Comparison, name: string): string {
  const count = (wanted: string) => functions.filter(({ outcome }) => outcome === wanted).length;
  const provedCount = functions.filter(({ proved }) => proved).length;
  const alone = onlyBefore.length + onlyAfter.length;
  return [
    `Compared with ${name}: ${count("agrees")} agree, ${count("differs")} differ, ${count("undecided")} undecided.`,
    provedCount > 0 && `Proved for all inputs: ${provedCount}.`,
    alone > 0 && `Functions that only one side has: ${alone}.`,
    beforeError && `Not all of ${name} can be read: ${beforeError}.`,
    afterError && `Not all of this file can be read: ${afterError}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function chooseVersion(document: vscode.TextDocument): Promise<Version | undefined> {
  // A repository's own configuration can make git run programs, so git is used only in a trusted workspace.
  const hasCommits = document.uri.scheme === "file" && vscode.workspace.isTrusted;
  const others = vscode.workspace.textDocuments.filter(
    (other) => other !== document && other.languageId === "mlir" && ["file", "untitled"].includes(other.uri.scheme),
  );
  const choice = await vscode.window.showQuickPick(
    [
      ...(hasCommits ? [{ label: "The last commit", read: () => lastCommitOf(document.uri.fsPath) }] : []),
      ...others.map((other) => ({ label: vscode.workspace.asRelativePath(other.uri), read: () => versionOf(other) })),
      { label: "Another file…", read: browse },
    ],
    { placeHolder: "The reference version, assumed to be correct" },
  );
  return choice?.read();
}

function versionOf(document: vscode.TextDocument): Version {
  return { name: path.posix.basename(document.uri.path), text: document.getText() };
}

async function browse(): Promise<Version | undefined> {
  const [uri] = (await vscode.window.showOpenDialog({ openLabel: "Compare" })) ?? [];
  return uri && versionOf(await vscode.workspace.openTextDocument(uri));
}

async function lastCommitOf(file: string): Promise<Version> {
  const object = `HEAD:./${path.basename(file)}`;
  const options = { cwd: path.dirname(file), maxBuffer: Infinity };
  const { stdout } = await promisify(execFile)("git", ["cat-file", "blob", object], options).catch((error: unknown) => {
    const { stderr, message } = error as { stderr?: string; message: string };
    throw new Error(`git cannot give this file as of the last commit: ${stderr?.trim() ? stderr : message}`);
  });
  return { name: "the last commit", text: stdout };
}
