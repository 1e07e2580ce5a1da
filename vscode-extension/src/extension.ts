import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { registerBytecodeEditor } from "./bytecode";
import type { Stage } from "./blame";
import { writeCheckLines } from "./checkLines";
import { commonCommandLine, findPassTool } from "./commandLine";
import { Comparisons } from "./comparisons";
import { debugFunction, registerDebugger, saveVariable, showVariable, type ChosenVariable } from "./debugging";
import { FrozenTexts } from "./frozenTexts";
import { HeatMaps } from "./heatMaps";
import { registerLitTests } from "./litTests";
import { LitTools } from "./litTools";
import { reportFailure } from "./messages";
import { PassDump } from "./passDump";
import type { Fact, Row } from "./passRows";
import { Previews } from "./preview";
import { RunMarks } from "./runMarks";
import { Runs } from "./runs";
import { Server } from "./server";
import { applySourceAction, fixAll, upgradeSyntax } from "./sourceActions";

let runningServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("slicewise", { log: true });
  const server = (runningServer = new Server(context.extensionPath, log));
  const texts = new FrozenTexts();
  const marks = new RunMarks();
  const runOutput = vscode.window.createOutputChannel("slicewise run");
  const previews = new Previews(server, texts);
  const commandLine = () => commonCommandLine(context.extensionPath, log);
  const heatMaps = new HeatMaps(context.extensionUri, commandLine);
  const runs = new Runs(server, marks, runOutput, heatMaps);
  const comparisons = new Comparisons(server, marks, runOutput, texts, heatMaps);
  const tool = () => findPassTool(log);
  const passes = new PassDump({ commandLine, tool, texts, heatMaps, memory: context.workspaceState });
  const litTools = new LitTools(context.extensionPath, log);

  context.subscriptions.push(
    log,
    server,
    texts,
    marks,
    runOutput,
    passes,
    previews,
    registerDebugger(commandLine),
    registerBytecodeEditor(server),
    registerLitTests(litTools),
    vscode.commands.registerCommand("slicewise.restartServer", () => {
      server.restart();
    }),
    vscode.commands.registerCommand("slicewise.showLog", () => {
      log.show();
    }),
    editorCommand("slicewise.fixAll", ({ document }) => applySourceAction(server, document, fixAll)),
    editorCommand("slicewise.upgradeSyntax", ({ document }) => applySourceAction(server, document, upgradeSyntax)),
    editorCommand("slicewise.previewCanonicalization", (editor) =>
      previews.show(editor.document, editor.selection.active),
    ),
    editorCommand("slicewise.previewFileCanonicalization", ({ document }) => previews.show(document)),
    editorCommand("slicewise.runFunction", ({ document, selection }, lens) =>
      runs.run(document, lens?.range?.start ?? selection.active),
    ),
    editorCommand("slicewise.debugFunction", ({ document, selection }, lens) =>
      debugFunction(document, { line: (lens?.range?.start ?? selection.active).line + 1 }),
    ),
    command("slicewise.showHeatMap", (chosen) => showVariable(heatMaps, chosen as ChosenVariable | undefined)),
    command("slicewise.saveValue", (chosen) => saveVariable(chosen as ChosenVariable | undefined)),
    command("slicewise.act", (action) => (action as () => Promise<void>)()),
    editorCommand("slicewise.compareWith", ({ document }) => comparisons.compare(document)),
    editorCommand("slicewise.writeCheckLines", ({ document, selection }) =>
      writeCheckLines(litTools, document, selection.active.line),
    ),
    command("slicewise.openPassDump", (origin) => passes.open(uriOf(origin))),
    command("slicewise.openPassDumpFolder", () => passes.openFolder()),
    command("slicewise.debugStage", (row) => passes.debug(row as Row)),
    command("slicewise.drawStage", (fact) => passes.draw(fact as Fact)),
    command("slicewise.findGuiltyPass", (origin) => passes.findGuiltyPass(uriOf(origin))),
    command("slicewise.judgeListedLog", () => passes.judgeListedLog()),
    command("slicewise.showStageChange", (stage) => passes.showChange(stage as Stage)),
    command("slicewise.showStageInLog", (stage) => passes.showInLog(stage as Stage)),
  );
  server.restart();
}

export async function deactivate(): Promise<void> {
  await runningServer?.stop();
}

function command(name: string, run: (origin: unknown) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, (origin: unknown) => run(origin).catch(reportFailure));
}

function uriOf(origin: unknown): vscode.Uri | undefined {
  return origin instanceof vscode.Uri ? origin : undefined;
}

/** The argument of an editor command. A code lens passes its location, and a menu passes the file's URI. */
type Origin = Partial<lsp.Location> | undefined;

function editorCommand(
  name: string,
  run: (editor: vscode.TextEditor, origin: Origin) => Promise<void>,
): vscode.Disposable {
  return vscode.commands.registerTextEditorCommand(name, (editor, _edit, origin: Origin) => {
    run(editor, origin).catch(reportFailure);
  });
}
