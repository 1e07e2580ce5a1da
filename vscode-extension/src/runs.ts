import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { debugFunction } from "./debugging";
import type { HeatMaps } from "./heatMaps";
import { inEditorTerms, inform, offerSetting, settingIn } from "./messages";
import { describeInput, flagsOf, type RunInput } from "./runInputs";
import { rangeOf, relatedTo, type Action, type Note, type RunMarks } from "./runMarks";
import type { Server } from "./server";
import { readBudget } from "./settings";
import { runTask } from "./tasks";

interface Value {
  name: string;
  value: string;
  undefined: number;
}

interface Run {
  version: number;
  function: string;
  outcome: "done" | "fault" | "not-run";
  needsOpaque: boolean;
  range: lsp.Range;
  header: lsp.Range;
  input: RunInput;
  output: string;
  results: Value[];
  buffers: Value[];
  findings: (Note & { rule: string; notes: Note[] })[];
  remarks: string[];
  replay: string;
}

/** Implements "Run Function". It shows results and faults in the editor, and the details in an output channel. */
export class Runs {
  constructor(
    private readonly server: Server,
    private readonly marks: RunMarks,
    private readonly channel: vscode.OutputChannel,
    private readonly heatMaps: HeatMaps,
  ) {}

  async run(document: vscode.TextDocument, position: lsp.Position, opaque = false): Promise<void> {
    const client = await this.server.clientFor(document);
    const run = await runTask<Run>(client, "Running the function", "slicewise/runFunction", {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
      position: { line: position.line, character: position.character },
      budget: readBudget(),
      opaque,
    });
    if (!run) {
      return;
    }
    for (const finding of run.findings) {
      finding.message = inEditorTerms(finding.message);
    }
    const details = detailsOf(run);
    this.channel.replace([run.output, ...details, ""].join("\n").trimStart());
    const header = run.header.start.line;
    const given = run.outcome === "not-run" ? "" : `${describeInput(run.input)} `;
    const captions = [
      { line: header, text: given + summaryOf(run), details },
      ...(run.range.start.line === header ? [] : [{ line: run.range.start.line, text: summaryOf(run), details }]),
      ...run.findings.map(({ range, message }) => ({ line: range.start.line, text: message, details: [] })),
    ];
    const faults = faultsOf(run, document.uri);
    const isInPlace = this.marks.show(document, run.version, {
      captions,
      faults,
      actions: this.actionsOf(run, document),
    });
    if (run.output || !isInPlace) {
      this.channel.show(true);
    }
    if (!isInPlace) {
      inform("The text has changed since the run began, so its results are only in the output.");
    } else if (run.needsOpaque) {
      const message = "The function has foreign ops or calls external functions.";
      if (
        (await vscode.window.showWarningMessage(message, "Run with Seeded Data")) &&
        document.version === run.version
      ) {
        await this.run(document, position, true);
      }
    } else {
      offerSetting([...run.findings.map(({ message }) => message), ...run.remarks].find(settingIn) ?? "");
    }
  }

  private actionsOf(
    { function: name, input, outcome, header, results, buffers }: Run,
    document: vscode.TextDocument,
  ): Action[] {
    const line = header.start.line;
    if (outcome === "fault") {
      return [
        {
          line,
          title: "Debug the Fault",
          run: () => debugFunction(document, { function: name, input, stopAtFault: true }),
        },
      ];
    }
    const run = () =>
      this.heatMaps.showSavedBy(`@${name}`, "run", [{ text: document.getText() }], flagsOf(name, input));
    const hasElements = [...results, ...buffers].some(({ value }) => value.startsWith("dense"));
    return hasElements ? [{ line, title: "Heat Map", run }] : [];
  }
}

function summaryOf({ outcome, results, buffers }: Run): string {
  if (outcome !== "done") {
    return outcome === "fault" ? "stopped by a fault" : "not run to its end";
  }
  const values = [...results.map(spell), ...buffers.map((buffer) => `${buffer.name} = ${spell(buffer)}`)];
  return values.length > 0 ? `→ ${values.join(", ")}` : "ran without a fault";
}

function spell(value: Value): string {
  return value.undefined > 0 ? `(${value.undefined} unwritten or poison, shown as 0) ${value.value}` : value.value;
}

function detailsOf(run: Run): string[] {
  const placed = ({ range, message }: Note) => `Line ${range.start.line + 1}: ${message}`;
  return [
    ...[...run.results, ...run.buffers].map((value) => `${value.name}: ${spell(value)}`),
    ...run.findings.flatMap((finding) => [finding, ...finding.notes].map(placed)),
    ...run.remarks,
    `To repeat it: ${run.replay}`,
  ];
}

function faultsOf(run: Run, uri: vscode.Uri): vscode.Diagnostic[] {
  const severity = run.outcome === "fault" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Information;
  return run.findings.map(({ range, message, rule, notes }) => {
    const fault = new vscode.Diagnostic(rangeOf(range), message, severity);
    fault.code = rule;
    fault.relatedInformation = relatedTo(uri, notes);
    return fault;
  });
}
