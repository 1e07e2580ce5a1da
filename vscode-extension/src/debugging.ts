import * as vscode from "vscode";
import type { CommandLine } from "./commandLine";
import type { HeatMaps } from "./heatMaps";
import { withoutLinks } from "./messages";
import type { RunInput } from "./runInputs";

const type = "slicewise";
const valueName = /%[\w$.-]+(?:#\d+)?/;

/** Says which function of a text to debug. Lines count from 1. */
export interface Target {
  function?: string;
  line?: number;
  input?: RunInput;
  stopAtLine?: number;
  /** Whether the run ends in a fault, and so needs no other stop. */
  stopAtFault?: boolean;
}

/** What the menu of a variable passes to its command. */
export interface ChosenVariable {
  variable: { name: string; evaluateName?: string; variablesReference: number };
}

function hasBreakpoints(uri: vscode.Uri): boolean {
  return vscode.debug.breakpoints.some(
    (each) =>
      each.enabled && each instanceof vscode.SourceBreakpoint && each.location.uri.toString() === uri.toString(),
  );
}

function configurationOf(
  document: vscode.TextDocument,
  { input, stopAtFault, ...place }: Target,
): vscode.DebugConfiguration {
  const isFile = document.uri.scheme === "file";
  return {
    type,
    request: "launch",
    name: "Debug MLIR Function",
    // VS Code would expand each ${...} in a configuration, so the text and the arguments are added after that.
    program: "",
    stopOnEntry: !stopAtFault && place.stopAtLine === undefined && !hasBreakpoints(document.uri),
    literal: Buffer.from(
      JSON.stringify({
        program: isFile ? document.uri.fsPath : document.uri.toString(),
        ...(isFile && !document.isDirty ? {} : { text: document.getText() }),
        ...place,
        ...(input && { args: input.arguments, seed: input.seed, numbers: input.numbers, calls: input.calls }),
      }),
    ).toString("base64"),
  };
}

export async function debugFunction(document: vscode.TextDocument, target: Target): Promise<void> {
  await vscode.debug.startDebugging(
    vscode.workspace.getWorkspaceFolder(document.uri),
    configurationOf(document, target),
  );
}

const configurations: vscode.DebugConfigurationProvider = {
  /** Without a launch.json, F5 debugs the function at the cursor. */
  resolveDebugConfiguration(_folder, configuration) {
    const editor = vscode.window.activeTextEditor;
    return !configuration.request && editor
      ? { ...configuration, ...configurationOf(editor.document, { line: editor.selection.active.line + 1 }) }
      : configuration;
  },
  resolveDebugConfigurationWithSubstitutedVariables(folder, { literal, ...configuration }) {
    const more = typeof literal === "string" ? (JSON.parse(Buffer.from(literal, "base64").toString()) as object) : {};
    return { cwd: folder?.uri.scheme === "file" ? folder.uri.fsPath : undefined, ...configuration, ...more };
  },
};

function activeSession(): vscode.DebugSession | undefined {
  const session = vscode.debug.activeDebugSession;
  return session?.type === type ? session : undefined;
}

const inlineValues: vscode.InlineValuesProvider = {
  async provideInlineValues(_document, _viewPort, { frameId }) {
    const answer = (await activeSession()?.customRequest("slicewise/inlineValues", { frameId })) as
      { values: { name: string; value: string; line: number; column: number }[] } | undefined;
    return answer?.values.map(({ name, value, line, column }) => {
      const place = new vscode.Position(line - 1, column - 1);
      return new vscode.InlineValueText(new vscode.Range(place, place), `${name} = ${value}`);
    });
  },
};

export function registerDebugger(commandLine: () => CommandLine): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider(type, configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory(type, {
      createDebugAdapterDescriptor() {
        const { program, args } = commandLine();
        return new vscode.DebugAdapterExecutable(program, ["debug-adapter", ...args]);
      },
    }),
    vscode.languages.registerInlineValuesProvider("mlir", inlineValues),
    vscode.languages.registerEvaluatableExpressionProvider("mlir", {
      provideEvaluatableExpression(document, position) {
        const range = document.getWordRangeAtPosition(position, valueName);
        return range && new vscode.EvaluatableExpression(range);
      },
    }),
  );
}

/** Takes the variable of a menu, or else the value at the cursor. */
async function variableOf(chosen: Partial<ChosenVariable> | undefined) {
  const session = activeSession();
  const editor = vscode.window.activeTextEditor;
  const range = editor?.document.getWordRangeAtPosition(editor.selection.active, valueName);
  if (session && chosen?.variable) {
    return { session, ...chosen.variable, name: chosen.variable.evaluateName ?? chosen.variable.name };
  }
  if (!session || !editor || !range) {
    throw new Error("Stop in the debugger, and choose a tensor among the variables or put the cursor on its name.");
  }
  const name = editor.document.getText(range);
  const item = vscode.debug.activeStackItem;
  const frameId = item instanceof vscode.DebugStackFrame ? item.frameId : undefined;
  const { variablesReference } = (await session.customRequest("evaluate", { expression: name, frameId })) as {
    variablesReference: number;
  };
  if (variablesReference === 0) {
    throw new Error(`${name} has no elements to show.`);
  }
  return { session, name, variablesReference };
}

export async function showVariable(heatMaps: HeatMaps, chosen: Partial<ChosenVariable> | undefined): Promise<void> {
  const { session, name, variablesReference } = await variableOf(chosen);
  await heatMaps.show(name, name, async (path) => {
    await session.customRequest("slicewise/saveValue", { variablesReference, path, widen: true });
    return true;
  });
}

export async function saveVariable(chosen: Partial<ChosenVariable> | undefined): Promise<void> {
  const { session, name, variablesReference } = await variableOf(chosen);
  const file = await vscode.window.showSaveDialog({ title: withoutLinks(`Save ${name}`), filters: { NumPy: ["npz"] } });
  if (file) {
    await session.customRequest("slicewise/saveValue", { variablesReference, path: file.fsPath });
  }
}
