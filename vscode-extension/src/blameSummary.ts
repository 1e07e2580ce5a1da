import type { Blame, Stage, Verdict } from "./blame";
import { inEditorTerms } from "./messages";

/** Returns a stage's label. The dump of the input and dumps from `--print-ir` name no pass. */
export function passOf({ pass, title }: Stage): string {
  return pass ?? (title.startsWith("Before ") ? "the input" : title);
}

/** Describes a stage. A "Before" dump shows the result of the previous pass, so both passes are named. */
export function descriptionOf(stage: Stage): string {
  return stage.pass && stage.title.startsWith("Before ") ? `${stage.pass}, dumped ${stage.title}` : stage.title;
}

export function brokenAt({ functions }: Blame, number: number): Verdict[] {
  return functions.filter(({ outcome, stage }) => outcome === "broken" && stage === number);
}

/** Returns the functions that a stage's state applies to. A guilty pass may change others without harm. */
export function functionsOf(blame: Blame, stage: Stage): string[] {
  const number = blame.stages.indexOf(stage);
  if (stage.state === "guilty") {
    return brokenAt(blame, number).map(({ name }) => name);
  }
  const unjudged = blame.functions.filter(
    (verdict) =>
      stage.changes.includes(verdict.name) &&
      ((verdict.lastGood !== undefined && verdict.stage === number) ||
        verdict.notJudged.some(({ first, last }) => first <= number && number <= last)),
  );
  return unjudged.length > 0 ? unjudged.map(({ name }) => name) : stage.changes;
}

export function reasonsOf(blame: Blame, stage: Stage): string[] {
  const broken = brokenAt(blame, blame.stages.indexOf(stage));
  return broken.length > 0 ? broken.map(({ name, message }) => `@${name}: ${message}`) : [stage.reason ?? []].flat();
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** Returns the remarks about the log as a whole, as sentences. */
export function remarksOf({ notJudged, remarks }: Blame): string[] {
  return [...notJudged, ...remarks].map(sentence);
}

/** The summary lists at most this many functions per outcome, since the rows of the view name them all. */
const mostListed = 5;

function listed(verdicts: Verdict[], outcome: string, describe: (verdict: Verdict) => string): string[] {
  const rest = verdicts.length - mostListed;
  return [...verdicts.slice(0, mostListed).map(describe), ...(rest > 0 ? [`${rest} more: ${outcome}.`] : [])];
}

export function summaryOf(blame: Blame): string[] {
  const broken = blame.functions.filter(({ outcome }) => outcome === "broken").sort((a, b) => a.stage - b.stage);
  const undecided = blame.functions.filter(({ outcome }) => outcome === "undecided");
  const lines = listed(broken, "broken", ({ name, stage, lastGood, message }) => {
    const guilty = blame.stages[stage];
    const cause = lastGood === null || !guilty ? "" : ` by stage ${stage} (${passOf(guilty)})`;
    return `@${name} is broken${cause}: ${message}.`;
  });
  if (broken.length === 0) {
    const isComplete = undecided.length + blame.notJudged.length === 0;
    lines.push(isComplete ? "No pass was seen to break a function." : "No pass is blamed, but not all was judged.");
  }
  lines.push(...listed(undecided, "undecided", ({ name, message }) => `@${name} is undecided: ${message}.`));
  return [...lines, ...remarksOf(blame)].map(inEditorTerms);
}
