import { posix } from "node:path";
import * as vscode from "vscode";
import { runBlame, type Blame, type Stage } from "./blame";
import type { CommandLine } from "./commandLine";
import type { FrozenTexts } from "./frozenTexts";
import { readBudget } from "./settings";

const marks: Record<Stage["state"], { label: string; icon: vscode.ThemeIcon }> = {
  unchanged: { label: "unchanged", icon: new vscode.ThemeIcon("circle-small") },
  changed: { label: "changed", icon: new vscode.ThemeIcon("diff-modified") },
  "not-judged": { label: "not judged", icon: colouredIcon("question", "list.warningForeground") },
  guilty: { label: "guilty", icon: colouredIcon("error", "list.errorForeground") },
};

function colouredIcon(name: string, colour: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));
}

/** The view "Passes": the stages of one log. */
export class PassDump implements vscode.TreeDataProvider<Stage>, vscode.Disposable {
  private log: vscode.Uri | undefined;
  private stages: Stage[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("slicewise.passes", { treeDataProvider: this });

  constructor(
    private readonly commandLine: () => CommandLine,
    private readonly texts: FrozenTexts,
  ) {}

  async open(log: vscode.Uri | undefined): Promise<void> {
    await this.load(log, ["--stages"], "Reading the log");
  }

  async findGuiltyPass(log: vscode.Uri | undefined): Promise<void> {
    const budget = readBudget();
    const blame = await this.load(
      log ?? this.log,
      budget ? [`--budget=${budget}`] : [],
      "Looking for the pass that broke it",
    );
    if (!blame) {
      return;
    }
    const guilty = blame.stages.find(({ state }) => state === "guilty");
    this.view.message = summaryOf(blame, guilty);
    if (guilty) {
      await this.view.reveal(guilty);
      await this.showChange(guilty);
    }
  }

  async showChange(stage: Stage): Promise<void> {
    const number = this.stages.indexOf(stage);
    const location = { viewId: "slicewise.passes" };
    const sides =
      this.log &&
      (await runBlame<{ before: string; after: string }>(this.commandLine(), this.log, [`--diff=${number}`], {
        location,
      }));
    if (sides) {
      const name = `stage ${number}`;
      const [before, after] = [this.texts.add(name, sides.before), this.texts.add(name, sides.after)];
      await vscode.commands.executeCommand("vscode.diff", before, after, `${number} ↔ ${stage.title}`);
    }
  }

  async showInLog({ file, line }: Stage): Promise<void> {
    const log = file ? vscode.Uri.file(file) : this.log;
    await vscode.commands.executeCommand("vscode.open", log, { selection: new vscode.Range(line - 1, 0, line - 1, 0) });
  }

  getChildren(stage?: Stage): Stage[] {
    return stage ? [] : this.stages;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(stage: Stage): vscode.TreeItem {
    const { label, icon } = marks[stage.state];
    const functions = stage.changes.map((name) => `@${name}`).join(" ");
    const item = new vscode.TreeItem(`${this.stages.indexOf(stage)} ${stage.pass ?? "the input"}`);
    item.description = `${label} ${functions}`;
    item.iconPath = icon;
    item.tooltip = [stage.title, stage.reason].filter(Boolean).join("\n");
    item.command = { title: "Show the Change", command: "slicewise.showStageChange", arguments: [stage] };
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }

  private async load(chosen: vscode.Uri | undefined, flags: string[], title: string): Promise<Blame | undefined> {
    const log =
      chosen ??
      (vscode.window.tabGroups.activeTabGroup.activeTab?.input as Partial<vscode.TabInputText> | undefined)?.uri ??
      (await vscode.window.showOpenDialog({ openLabel: "Open as Pass Dump" }))?.[0];
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    const blame = log && (await runBlame<Blame>(this.commandLine(), log, flags, options));
    if (!blame) {
      return undefined;
    }
    [this.log, this.stages] = [log, blame.stages];
    this.view.description = posix.basename(log.path);
    this.view.message = blame.notJudged.join("\n");
    this.changes.fire();
    const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === log.toString());
    if (document) {
      await vscode.languages.setTextDocumentLanguage(document, "mlir");
    }
    await vscode.commands.executeCommand("setContext", "slicewise.hasPassDump", true);
    await vscode.commands.executeCommand("slicewise.passes.focus");
    return blame;
  }
}

function summaryOf({ stages, functions, notJudged }: Blame, guilty: Stage | undefined): string {
  if (guilty) {
    return `Stage ${stages.indexOf(guilty)} (${guilty.pass ?? "the input"}) is the first that is broken. ${guilty.reason ?? ""}`;
  }
  const undecided = functions.find(({ outcome }) => outcome === "undecided");
  const doubt = undecided ? `@${undecided.name}: ${undecided.message}` : notJudged[0];
  return doubt ? `No pass is blamed, but not all was judged. ${doubt}` : "No pass was seen to break a function.";
}
