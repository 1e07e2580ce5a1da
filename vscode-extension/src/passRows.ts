import * as vscode from "vscode";
import type { Blame, Stage, Verdict } from "./blame";
import { brokenAt, descriptionOf, functionsOf, passOf, reasonsOf } from "./blameSummary";
import { inEditorTerms, settingIn, settingsButton } from "./messages";
import { describeInput } from "./runInputs";

/** A row under a guilty stage, which tells one thing about a function that the stage breaks. */
export interface Fact {
  stage: Stage;
  verdict: Verdict;
  item: vscode.TreeItem;
}

export type Row = Stage | Fact;

export const isFact = (row: Row): row is Fact => "verdict" in row;

const marks: Record<Stage["state"], { label: string; icon: vscode.ThemeIcon }> = {
  unchanged: { label: "unchanged", icon: new vscode.ThemeIcon("circle-small") },
  changed: { label: "changed", icon: new vscode.ThemeIcon("diff-modified") },
  "not-judged": { label: "not judged", icon: colouredIcon("question", "list.warningForeground") },
  guilty: { label: "guilty", icon: colouredIcon("error", "list.errorForeground") },
};

function colouredIcon(name: string, colour: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));
}

export function itemOf(blame: Blame, stage: Stage): vscode.TreeItem {
  const { label, icon } = marks[stage.state];
  const names = functionsOf(blame, stage).map((name) => `@${name}`);
  // A narrow view cuts a row off at its end, so the function comes before the pass.
  const subject = names.length > 1 ? [names[0], `+${names.length - 1}`] : names;
  const item = new vscode.TreeItem(
    [blame.stages.indexOf(stage), ...subject, passOf(stage)].join(" "),
    factsOf(blame, stage).length > 0 ? vscode.TreeItemCollapsibleState.Expanded : undefined,
  );
  // VS Code would otherwise keep a row closed that had the same label and nothing under it.
  item.id = `${blame.stages.indexOf(stage)} ${stage.state}`;
  item.description = label;
  item.iconPath = icon;
  item.contextValue = "stage";
  item.tooltip = [descriptionOf(stage), names.join(" "), ...reasonsOf(blame, stage).map(inEditorTerms)].join("\n");
  item.command = { title: "Show the Change", command: "slicewise.showStageChange", arguments: [stage] };
  return item;
}

export function factsOf(blame: Blame, stage: Stage): Fact[] {
  const broken = brokenAt(blame, blame.stages.indexOf(stage)).filter(({ lastGood }) => lastGood !== null);
  return broken.flatMap((verdict) => {
    const facts: Fact[] = [];
    const add = (icon: string, label: string, hint = "", command?: string) => {
      const item = new vscode.TreeItem(broken.length > 1 ? `@${verdict.name} ${label}` : label);
      const fact = { stage, verdict, item };
      const setting = settingIn(label);
      item.iconPath = new vscode.ThemeIcon(icon);
      item.tooltip = `${label}\n${hint}`.trim();
      item.command = command
        ? { title: hint, command, arguments: [fact] }
        : setting
          ? settingsButton(setting)
          : undefined;
      facts.push(fact);
    };
    const { input, wrongElements, notes = [], pattern, whyNoPattern } = verdict;
    if (input) {
      add(
        "debug-alt",
        `input: ${describeInput(input)}`,
        "Click to debug the stage on this input.",
        "slicewise.debugStage",
      );
    }
    if (wrongElements) {
      add("symbol-color", `wrong: ${wrongElements.lines[0] ?? ""}`, "Click for a heat map.", "slicewise.drawStage");
    }
    const [first] = notes.filter(({ side }) => side === "after");
    if (verdict.firstWrongValue && first) {
      add("debug-stackframe", first.message);
    }
    const why = whyNoPattern ?? "it is found with the tool of the setting slicewise.passes.tool";
    add("symbol-method", pattern ? `pattern: ${pattern}` : `no pattern: ${inEditorTerms(why)}`);
    return facts;
  });
}
