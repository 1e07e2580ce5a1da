/** All that a run of a function depends on, as slicewise reports it. */
export interface RunInput {
  arguments: string[];
  seed: number;
  numbers: string;
  calls: number;
  opaque: boolean;
}

/** Returns the flags with which `slicewise run` repeats the run. */
export function flagsOf(name: string, input: RunInput): string[] {
  return [
    `--function=${name}`,
    ...input.arguments.map((argument) => `--arg=${argument}`),
    `--seed=${input.seed}`,
    `--calls=${input.calls}`,
    ...(input.numbers ? [`--numbers=${input.numbers}`] : []),
    ...(input.opaque ? ["--opaque"] : []),
  ];
}

export function describeInput(input: RunInput): string {
  return `(${input.arguments.join(", ")})${input.seed === 0 ? "" : `, seed ${input.seed}`}`;
}
