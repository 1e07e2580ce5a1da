import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { debugFunction } from "./debugging";
import type { FrozenTexts } from "./frozenTexts";
import type { HeatMaps } from "./heatMaps";
import { inEditorTerms, inform, offerSetting, settingIn } from "./messages";
import type { RunInput } from "./runInputs";
import { rangeOf, relatedTo, type Action, type Note, type RunMarks } from "./runMarks";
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
  afterName?: string;
  replay?: string;
  input?: RunInput;
  wrongElements?: string[];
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
    private readonly heatMaps: HeatMaps,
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
    const actions = functions.flatMap((compared) => this.actionsOf(compared, before, beforeUri, document));
    const marks = { captions, faults: differences, actions, resources: this.texts.hold(beforeUri) };
    if (!this.marks.show(document, version, marks)) {
      this.channel.show(true);
    }
    inform(summary);
    offerSetting(functions.flatMap((compared) => [verdictOf(compared), ...compared.remarks]).find(settingIn) ?? "");
  }

  private actionsOf(
    { name, afterName = name, input, wrongElements = [], before, after }: FunctionComparison,
    reference: Version,
    beforeUri: vscode.Uri,
    document: vscode.TextDocument,
  ): Action[] {
    if (!input) {
      return [];
    }
    // The first note of a side is at the first wrong value, or else at what has written the wrong output.
    const targetOf = (own: string, [first]: Note[]) => ({
      function: own,
      input,
      stopAtLine: first && first.range.start.line + 1,
    });
    const line = after.range.start.line;
    const operands = [reference, { text: document.getText() }];
    const draw = () =>
      this.heatMaps.showSavedBy(`@${name} before and after`, "compare", operands, [`--function=${name}`]);
    const debugBefore = async () =>
      debugFunction(await vscode.workspace.openTextDocument(beforeUri), targetOf(name, before.notes));
    return [
      { line, title: "Debug the Difference", run: () => debugFunction(document, targetOf(afterName, after.notes)) },
      { line, title: "Debug the Version Before", run: debugBefore },
      ...(wrongElements.length > 0 ? [{ line, title: "Heat Map", run: draw }] : []),
    ];
  }
}

function verdictOf({ outcome, message }: FunctionComparison): string {
  return inEditorTerms(outcome === "undecided" ? `undecided: ${message}` : message);
}

function detailsOf(compared: FunctionComparison): string[] {
  const replay = compared.replay ? [`To repeat it: ${compared.replay}`] : [];
  const proof = compared.whyNotProved
    ? [`It is not proved: ${compared.whyNotProved}.`]
    : (compared.assumptions ?? []).map((assumption) => `The proof assumes that ${assumption}.`);
  const picture = compared.wrongElements?.length ? [`Wrong: ${compared.wrongElements.join("\n")}`] : [];
  return [
    `@${compared.name}: ${verdictOf(compared)}`,
    ...picture,
    ...proof,
    ...compared.remarks.map(inEditorTerms),
    ...replay,
  ];
}

function listOf(names: string[]): string {
  const listed = names.slice(0, 10).map((name) => `@${name}`);
  return listed.join(", ") + (names.length > listed.length ? ` and ${names.length - listed.length} more` : "");
}

function summaryOf({ functions, onlyBefore, onlyAfter, beforeError, afterError }: Comparison, name: string): string {
  const count = (wanted: string) => functions.filter(({ outcome }) => outcome === wanted).length;
  const provedCount = functions.filter(({ proved }) => proved).length;
  return [
    `Compared with ${name}: ${count("agrees")} agree, ${count("differs")} differ, ${count("undecided")} undecided.`,
    provedCount > 0 && `Proved for all inputs: ${provedCount}.`,
    onlyBefore.length > 0 && `Only in ${name}: ${listOf(onlyBefore)}.`,
    onlyAfter.length > 0 && `Only in this file: ${listOf(onlyAfter)}.`,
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
