import { posix } from "node:path";
import * as vscode from "vscode";
import { operandOf, revisionOf, runBlame, type Blame, type Stage } from "./blame";
import { descriptionOf, functionsOf, remarksOf, summaryOf } from "./blameSummary";
import type { CommandLine } from "./commandLine";
import { debugFunction } from "./debugging";
import { frozenScheme, type FrozenTexts } from "./frozenTexts";
import type { HeatMaps } from "./heatMaps";
import { inform, messageOf } from "./messages";
import { factsOf, isFact, itemOf, type Fact, type Row } from "./passRows";
import { budgetFlags } from "./settings";
import { watchFile } from "./watchFile";

/** What the view shows, as it is kept across a reload of the window. */
interface Shown {
  log: string;
  revision: string;
  blame: Blame;
  lines: string[];
}

/** What the view needs from the rest of the extension. */
export interface Services {
  commandLine: () => CommandLine;
  /** Returns the `*-opt` tool that finds a guilty pattern, if one is set. */
  tool: () => string | undefined;
  texts: FrozenTexts;
  heatMaps: HeatMaps;
  memory: vscode.Memento;
}

const viewId = "slicewise.passes";
const noAnswer: Blame = { stages: [], functions: [], notJudged: [], remarks: [] };

/** A tool writes its log in many pieces, so it is read again only after this many milliseconds without a change. */
const pauseAfterChange = 500;

function activeFile(): vscode.Uri | undefined {
  return (vscode.window.tabGroups.activeTabGroup.activeTab?.input as Partial<vscode.TabInputText> | undefined)?.uri;
}

function documentOf(file: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
}

/** Whether the file may be a pass log. A file without a document may be, since VS Code hides very large ones. */
function mayBeLog(file: vscode.Uri): boolean {
  const document = documentOf(file);
  return !document || (file.scheme !== frozenScheme && document.getText().includes("IR Dump "));
}

async function chooseLog(): Promise<vscode.Uri | undefined> {
  return activeFile() ?? (await vscode.window.showOpenDialog({ openLabel: "Open as Pass Dump" }))?.[0];
}

/** Implements the "Passes" view, which lists the stages of one log. It drops its results when the log changes. */
export class PassDump implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private log: vscode.Uri | undefined;
  private revision = "";
  private blame = noAnswer;
  /** Counts the requests, so that a slow one does not replace the answer to a later one. */
  private requestCount = 0;
  private watcher: vscode.Disposable | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  private readonly edits = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (document.uri.toString() === this.log?.toString()) {
      void this.dropIfOutdated();
    }
  });

  constructor(private readonly services: Services) {
    const shown = services.memory.get<Shown>(viewId);
    if (shown) {
      this.follow(vscode.Uri.parse(shown.log));
      this.revision = shown.revision;
      this.list(shown.blame, shown.lines);
      void this.dropIfOutdated();
    }
  }

  async openFolder(): Promise<void> {
    const [folder] =
      (await vscode.window.showOpenDialog({ canSelectFolders: true, openLabel: "Open as Pass Dump" })) ?? [];
    if (folder) {
      await this.open(folder);
    }
  }

  async open(chosen: vscode.Uri | undefined): Promise<void> {
    await this.show(chosen ?? (await chooseLog()), ["--stages"], "Reading the log", remarksOf);
  }

  /** Judges the chosen or active log. If the active editor holds no log, it judges the one in the view. */
  async findGuiltyPass(chosen: vscode.Uri | undefined): Promise<void> {
    const active = activeFile();
    await this.judge(chosen ?? (active && mayBeLog(active) ? active : this.log) ?? (await chooseLog()));
  }

  async judgeListedLog(): Promise<void> {
    await this.judge(this.log);
  }

  async showChange(stage: Stage): Promise<void> {
    const number = this.blame.stages.indexOf(stage);
    const answer = await this.ask(stage, []);
    if (answer) {
      const sides = JSON.parse(answer) as { before: string; after: string };
      const [before, after] = [sides.before, sides.after].map((text) =>
        this.services.texts.add(`stage ${number}`, text),
      );
      await vscode.commands.executeCommand("vscode.diff", before, after, `${number} ↔ ${descriptionOf(stage)}`);
    }
  }

  /** Debugs a function as it is after a stage. One that the stage breaks gets its failing input. */
  async debug(row: Row): Promise<void> {
    const stage = isFact(row) ? row.stage : row;
    const number = this.blame.stages.indexOf(stage);
    const changed = isFact(row) ? [row.verdict.name] : functionsOf(this.blame, stage);
    const names = changed.length > 0 ? changed : [...new Set(this.blame.stages.flatMap(({ changes }) => changes))];
    const name =
      names.length === 1 ? names[0] : await vscode.window.showQuickPick(names, { title: "The function to debug" });
    const text = name && (await this.ask(stage, [`--function=${name}`, "--side=after"]));
    if (text) {
      const document = await vscode.workspace.openTextDocument(this.services.texts.add(`stage ${number}`, text));
      const { input } = this.blame.functions.find((verdict) => verdict.name === name && verdict.stage === number) ?? {};
      await debugFunction(document, { function: name.split("::").at(-1), input });
    }
  }

  async draw({ stage, verdict: { name } }: Fact): Promise<void> {
    if (this.log && (await this.isCurrent(stage))) {
      const title = `@${name} at stage ${this.blame.stages.indexOf(stage)}`;
      await this.services.heatMaps.showSavedBy(title, "blame", [operandOf(this.log)], [`--function=${name}`]);
    }
  }

  async showInLog(stage: Stage): Promise<void> {
    if (await this.isCurrent(stage)) {
      const selection = new vscode.Range(stage.line - 1, 0, stage.line - 1, 0);
      const log = stage.file ? vscode.Uri.file(stage.file) : this.log;
      await vscode.commands.executeCommand("vscode.open", log, { selection });
    }
  }

  getChildren(row?: Row): Row[] {
    return !row ? this.blame.stages : isFact(row) ? [] : factsOf(this.blame, row);
  }

  getParent(row: Row): Stage | undefined {
    return isFact(row) ? row.stage : undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return isFact(row) ? row.item : itemOf(this.blame, row);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher?.dispose();
    this.edits.dispose();
    this.view.dispose();
    this.changes.dispose();
  }

  /** Returns what `blame --diff` prints for a stage, unless the log has changed. */
  private async ask(stage: Stage, flags: string[]): Promise<string | undefined> {
    const diff = `--diff=${this.blame.stages.indexOf(stage)}`;
    const answer =
      this.log &&
      (await this.isCurrent(stage)) &&
      (await runBlame(this.services.commandLine(), this.log, [diff, ...flags], { location: { viewId } }));
    return answer && (await this.isCurrent(stage)) ? answer : undefined;
  }

  private async judge(log: vscode.Uri | undefined): Promise<void> {
    const tool = this.services.tool();
    const flags = [...budgetFlags(), ...(tool ? [`--tool=${tool}`] : [])];
    const blame = await this.show(log, flags, "Looking for the pass that broke it", summaryOf);
    const guilty = blame?.stages.find(({ state }) => state === "guilty");
    if (guilty && blame === this.blame) {
      await this.view.reveal(guilty);
      await this.showChange(guilty);
    }
  }

  /** Loads a log for a command, and brings the view to the front. */
  private async show(
    log: vscode.Uri | undefined,
    flags: string[],
    title: string,
    describe: (blame: Blame) => string[],
  ): Promise<Blame | undefined> {
    const progress = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    const blame = log && (await this.load(log, flags, progress, describe));
    if (blame) {
      const document = documentOf(log);
      if (document) {
        await vscode.languages.setTextDocumentLanguage(document, "mlir");
      }
      await vscode.commands.executeCommand(`${viewId}.focus`);
    }
    return blame;
  }

  private async load(
    log: vscode.Uri,
    flags: string[],
    progress: vscode.ProgressOptions,
    describe: (blame: Blame) => string[],
  ): Promise<Blame | undefined> {
    const request = ++this.requestCount;
    clearTimeout(this.timer);
    this.follow(log);
    this.revision = "";
    this.list(noAnswer, []);
    const revision = await revisionOf(log);
    let blame: Blame | undefined;
    let lines = ["The reading of this log was cancelled."];
    try {
      const answer = await runBlame(this.services.commandLine(), log, flags, progress);
      blame = answer === undefined ? undefined : (JSON.parse(answer) as Blame);
      lines = blame ? describe(blame) : lines;
    } catch (error) {
      lines = [messageOf(error)];
      throw error;
    } finally {
      if (request === this.requestCount) {
        this.revision = revision;
        this.list(blame ?? noAnswer, lines);
        const shown = blame && log.scheme === "file" ? { log: log.toString(), revision, blame, lines } : undefined;
        await this.services.memory.update(viewId, shown satisfies Shown | undefined);
        await this.dropIfOutdated();
      }
    }
    return blame === this.blame ? blame : undefined;
  }

  private follow(log: vscode.Uri): void {
    this.watcher?.dispose();
    this.watcher = log.scheme === "file" ? watchFile(log, () => void this.dropIfOutdated()) : undefined;
    this.log = log;
    this.view.title = `Passes of ${posix.basename(log.path)}`;
  }

  private list(blame: Blame, lines: string[]): void {
    this.blame = blame;
    // The message repeats the name, since a narrow view cuts its title off.
    this.view.message = [`${posix.basename(this.log?.path ?? "")}:`, ...lines].join(" ");
    this.changes.fire();
  }

  /** Whether the stage is still listed. It checks the log again, since a change may be reported late. */
  private async isCurrent(stage: Stage): Promise<boolean> {
    await this.dropIfOutdated();
    const isListed = this.blame.stages.includes(stage);
    if (!isListed) {
      inform("The log has changed, so its stages are listed again.");
    }
    return isListed;
  }

  private async dropIfOutdated(): Promise<void> {
    const { log, revision, requestCount } = this;
    // A log without a revision is still being read, and `load` checks again when it is done.
    if (!log || !revision || revision === (await revisionOf(log)) || requestCount !== this.requestCount) {
      return;
    }
    this.list(noAnswer, ["The log has changed."]);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const describe = (blame: Blame) => ["The log has changed, and has not been judged since.", ...remarksOf(blame)];
      // An error is ignored here, because `load` shows it in the view.
      this.load(log, ["--stages"], { location: { viewId } }, describe).catch(() => undefined);
    }, pauseAfterChange);
  }
}
