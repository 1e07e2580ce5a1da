/** What the page of a heat map and the extension say to each other. */

/** The part of one subject that is drawn. */
export interface View {
  subject: number;
  /** The dimensions that run down and across. -1 stands for none. */
  down: number;
  across: number;
  /** For each dimension, the first index that is drawn and the one after the last. */
  begin: number[];
  end: number[];
}

/** What a cell of a picture shows in place of a number. A later one wins over an earlier. */
export const marks = ["number", "infinite", "NaN", "unwritten", "poison"] as const;

export interface Picture {
  title: string;
  /** For each cell, its place on the scale from 0 to 1, and its index in `marks`. */
  levels: Float32Array;
  marks: Uint8Array;
  /** The texts at the two ends of the scale. */
  scale: [string, string];
}

export interface Drawing {
  view: View;
  rows: number;
  columns: number;
  /** How many indices one cell stands for, down and across. */
  steps: [number, number];
  pictures: Picture[];
}

export type ToPage =
  | { subjects: { name: string; shape: number[]; note: string; start: View }[] }
  | { drawing: Drawing }
  | { reading: string };

export type FromPage = { ready: true } | { view: View } | { view: View; cell: [number, number] };
