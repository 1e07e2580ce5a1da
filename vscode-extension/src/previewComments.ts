import type * as lsp from "vscode-languageclient/node";

interface Placed {
  range: lsp.Range;
  /** The corresponding line in the canonicalized text. */
  lineAfter?: number;
}

interface Step extends Placed {
  pattern: string;
  summary: string;
  outcome: keyof typeof caveats;
  inputs: number;
}

interface Gap extends Placed {
  message: string;
}

/** The answer to a preview request. An older server omits the optional fields. */
export interface Preview {
  text: string;
  steps: Step[];
  notAnalyzed: Gap[];
  leftOut?: Gap[];
  outsideFunctions?: boolean;
}

const caveats = {
  same: "",
  undecided: "NOT PROVED: its meaning could not be compared.",
  hazard: "NOT TAKEN: it goes wrong.",
  skipped: "NOT TAKEN: it cannot be written into the text.",
};

/** Comments wrap at this width to fit one side of a diff in a small window, which does not wrap lines. */
const columns = 48;
/** Matches as many words as fit on a line, or else the start of a word that is too long. */
const wrappedLine = new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S{${columns}}`, "gu");

/** Returns the places that were not analyzed or were left out, in text order. */
export function gapsOf({ notAnalyzed, leftOut = [] }: Preview): Gap[] {
  return [...notAnalyzed, ...leftOut].sort((a, b) => a.range.start.line - b.range.start.line);
}

/** Returns the canonicalized text with a comment above each step and gap. The preview must have a step. */
export function annotated(preview: Preview): { text: string; lineOfFirstStep: number; commentLines: number[] } {
  const lines = preview.text.split(/(?<=\n|\r(?!\n))/);
  const above = new Map<number, string>();
  const add = ({ lineAfter = 0 }: Placed, paragraphs: string[]) => {
    const line = Math.min(lineAfter, lines.length - 1);
    above.set(line, (above.get(line) ?? "") + commentOf(paragraphs));
  };
  preview.steps.forEach((step, index) => {
    const caveat = step.inputs > 0 ? `NOT PROVED; inputs on which it agrees: ${step.inputs}.` : caveats[step.outcome];
    add(step, [`Step ${index + 1}, line ${step.range.start.line + 1}: ${step.pattern}`, caveat, step.summary]);
  });
  const firstStep = [...above.keys()].reduce((a, b) => Math.min(a, b));
  for (const gap of gapsOf(preview)) {
    add(gap, [`Line ${gap.range.start.line + 1}: ${gap.message}`]);
  }
  const commentLines: number[] = [];
  let lineOfFirstStep = 0;
  const commented = lines.map((line, index) => {
    const comment = above.get(index) ?? "";
    lineOfFirstStep = index === firstStep ? index + commentLines.length : lineOfFirstStep;
    for (let count = comment.split("\n").length - 1; count > 0; count--) {
      commentLines.push(index + commentLines.length);
    }
    return comment + line;
  });
  return { text: commented.join(""), lineOfFirstStep, commentLines };
}

function commentOf(paragraphs: string[]): string {
  const lines = paragraphs.flatMap((paragraph) => paragraph.replace(/\s+/g, " ").trim().match(wrappedLine) ?? []);
  return lines.map((line, index) => `// ${index > 0 ? "  " : ""}${line}\n`).join("");
}
