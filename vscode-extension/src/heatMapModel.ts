import { marks, type Drawing, type Picture, type View } from "../webview/messages";
import { maskAt, spellElement, spellFloat32, type NumPyArray } from "./npz";

/** One value, or two versions of it and the mask of the elements that are wrong. */
export interface Subject {
  name: string;
  arrays: [NumPyArray] | [NumPyArray, NumPyArray];
  wrong?: NumPyArray;
}

/** A picture has at most this many cells in each direction, so that a single element stays visible. */
const mostCells = 160;

/** Takes the arrays of a .npz file. A difference comes first. */
export function subjectsOf(arrays: Map<string, NumPyArray>, nameOf: (key: string) => string): Subject[] {
  const [before, after, wrong] = ["before", "after", "wrong"].map((key) => arrays.get(key));
  const single = [...arrays]
    .filter(([, array]) => ![before, after, wrong].includes(array))
    .map(([key, array]): Subject => ({ name: nameOf(key), arrays: [array] }));
  const all: Subject[] = before && after ? [{ name: "the difference", arrays: [before, after], wrong }] : [];
  return [...all, ...single].filter((subject) => subject.arrays[0].data.length > 0);
}

function stridesOf(shape: number[]): number[] {
  return shape.map((_, dim) => shape.slice(dim + 1).reduce((product, size) => product * size, 1));
}

function indexOf(position: number, shape: number[]): number[] {
  return stridesOf(shape).map((stride, dim) => Math.floor(position / stride) % (shape[dim] ?? 1));
}

export function noteOn({ arrays: [array], wrong }: Subject): string {
  const parts = array.type.startsWith("c") ? "The last dimension has the real and the imaginary part. " : "";
  if (!wrong) {
    return parts;
  }
  const count = (wrong.data as Uint8Array).reduce((sum, mark) => sum + mark, 0);
  return `${parts}${count.toLocaleString("en")} of ${wrong.data.length.toLocaleString("en")} elements are wrong.`;
}

/** Draws the last two dimensions that have several indices, at the first wrong element if there is one. */
export function firstViewOf({ arrays: [{ shape, type }], wrong }: Subject, subject: number): View {
  const isPart = (dim: number) => type.startsWith("c") && dim === shape.length - 1;
  const [across = shape.length - 1, down = -1] = [...shape.keys()]
    .filter((dim) => shape[dim] !== 1 && !isPart(dim))
    .reverse();
  const first = wrong ? indexOf(Math.max((wrong.data as Uint8Array).indexOf(1), 0), wrong.shape) : [];
  const isDrawn = (dim: number) => dim === down || dim === across;
  const begin = shape.map((_, dim) => (isDrawn(dim) ? 0 : (first[dim] ?? 0)));
  return { subject, down, across, begin, end: shape.map((size, dim) => (isDrawn(dim) ? size : (begin[dim] ?? 0) + 1)) };
}

/** Divides a view into the cells of a picture. */
class Cells {
  private readonly origin: number;
  private readonly axes;
  readonly rows: number;
  readonly columns: number;
  readonly steps: [number, number];

  constructor({ down, across, begin, end }: View, shape: number[]) {
    const strides = stridesOf(shape);
    this.origin = begin.reduce((sum, index, dim) => sum + index * (strides[dim] ?? 0), 0);
    const axisOf = (dim: number) => {
      const length = (end[dim] ?? 1) - (begin[dim] ?? 0);
      return { length, stride: strides[dim] ?? 0, step: Math.ceil(length / mostCells) };
    };
    const [vertical, horizontal] = (this.axes = [axisOf(down), axisOf(across)] as const);
    this.rows = Math.ceil(vertical.length / vertical.step);
    this.columns = Math.ceil(horizontal.length / horizontal.step);
    this.steps = [vertical.step, horizontal.step];
  }

  /** Gives the position of the element of a cell that has the greatest weight. */
  heaviestIn(row: number, column: number, weightOf: (position: number) => number): number {
    const [down, across] = this.axes;
    const lastColumn = Math.min((column + 1) * across.step, across.length);
    let heaviest = 0;
    let greatest = -Infinity;
    for (let i = row * down.step; i < Math.min((row + 1) * down.step, down.length); i++) {
      for (let j = column * across.step; j < lastColumn; j++) {
        const position = this.origin + i * down.stride + j * across.stride;
        const weight = weightOf(position);
        if (weight > greatest) {
          greatest = weight;
          heaviest = position;
        }
      }
    }
    return heaviest;
  }
}

function markOf(array: NumPyArray, position: number, value: number): number {
  const undefinedKind = maskAt(array.undefinedMask, array, position);
  if (undefinedKind > 0) {
    return marks.indexOf("unwritten") + undefinedKind - 1;
  }
  return Number.isFinite(value) ? 0 : marks.indexOf(Number.isNaN(value) ? "NaN" : "infinite");
}

/** Exact for integers of 64 bits, which two doubles could make equal. */
function distanceAt(before: NumPyArray, after: NumPyArray, position: number): number {
  const [old = 0, now = 0] = [before.data[position], after.data[position]];
  return Math.abs(typeof old === "bigint" ? Number(BigInt(now) - old) : Number(now) - old);
}

/**
 * A cell of several elements shows one of them: a wrong one before a right one, one that is no number before a
 * number, and else the greatest distance or magnitude. No exception is therefore averaged away.
 */
function weightIn({ arrays: [first, second], wrong }: Subject): (position: number) => number {
  const shown = second ?? first;
  return (position) => {
    const isRight = second && maskAt(wrong, first, position) === 0;
    const size = second && !isRight ? distanceAt(first, second, position) : Math.abs(Number(shown.data[position]));
    const weight = markOf(shown, position, size) > 0 ? Infinity : size;
    return isRight ? -1 / (1 + weight) : weight;
  };
}

function pictureOf(title: string, array: NumPyArray, positions: number[], values: number[]) {
  const kinds = Uint8Array.from(positions, (position, cell) => markOf(array, position, values[cell] ?? 0));
  return { title, values, marks: kinds, numbers: values.filter((_, cell) => kinds[cell] === 0) };
}

export function draw(subject: Subject, view: View): Drawing {
  const [first, second] = subject.arrays;
  const cells = new Cells(view, first.shape);
  const { rows, columns, steps } = cells;
  const weightOf = weightIn(subject);
  const positions = Array.from({ length: rows * columns }, (_, cell) =>
    cells.heaviestIn(Math.floor(cell / columns), cell % columns, weightOf),
  );
  const spell = (value: number) => (first.data instanceof Float32Array ? spellFloat32(Math.fround(value)) : `${value}`);
  const sides = subject.arrays.map((array, side) => {
    const values = positions.map((position) => Number(array.data[position]));
    return pictureOf(second ? (side === 0 ? "before" : "after") : subject.name, array, positions, values);
  });
  // Both versions have one scale, so that equal elements look the same.
  const numbers = sides.flatMap((side) => side.numbers);
  const least = numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const greatest = numbers.reduce((a, b) => Math.max(a, b), -Infinity);
  const pictures = sides.map(({ title, values, marks }): Picture => ({
    title,
    marks,
    levels: Float32Array.from(values, (value) => (value / 2 - least / 2) / (greatest / 2 - least / 2 || 1)),
    scale: numbers.length > 0 ? [spell(least), spell(greatest)] : ["", ""],
  }));
  if (second) {
    const isWrong = positions.map((position) => maskAt(subject.wrong, first, position) > 0);
    const distances = positions.map((position, cell) => (isWrong[cell] ? distanceAt(first, second, position) : 0));
    const { title, marks, numbers } = pictureOf("distance", second, positions, distances);
    const furthest = numbers.reduce((a, b) => Math.max(a, b), 0);
    pictures.push({
      title,
      marks: marks.map((mark, cell) => (isWrong[cell] ? mark : 0)),
      // The least distance must stand out too.
      levels: Float32Array.from(distances, (distance, cell) =>
        isWrong[cell] ? 0.5 + distance / (furthest || 1) / 2 : 0,
      ),
      scale: ["right", furthest > 0 ? `off by ${spell(furthest)}` : ""],
    });
  }
  return { view, rows, columns, steps, pictures };
}

/** Says what the element that a cell shows is. */
export function readCell(subject: Subject, view: View, [row, column]: [number, number]): string {
  const [first, second] = subject.arrays;
  const position = new Cells(view, first.shape).heaviestIn(row, column, weightIn(subject));
  const index = `[${indexOf(position, first.shape).join(", ")}]`;
  if (!second) {
    return `${index} = ${spellElement(first, position)}`;
  }
  const verdict = maskAt(subject.wrong, first, position) > 0 ? "wrong" : "right";
  return `${index}: ${spellElement(first, position)} before, ${spellElement(second, position)} after (${verdict})`;
}
