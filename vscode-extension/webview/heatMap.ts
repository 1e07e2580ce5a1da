// The page of a heat map. All names reach it as text nodes, never as markup.

import { marks, type Drawing, type FromPage, type Picture, type ToPage, type View } from "./messages";
import { gradient, paint } from "./painting";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): View | undefined;
  setState(view: View): void;
};

const host = acquireVsCodeApi();
/** The longer side of a picture has about this many pixels. */
const pictureSize = 320;

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const controls = element("div", { className: "controls" });
const reading = element("p", { className: "reading", ariaLive: "polite" });
const figures = element("div", { className: "figures" });
const notes = element("p", { className: "notes" });
document.body.append(controls, reading, figures, notes);

let subjects: Extract<ToPage, { subjects: unknown }>["subjects"] = [];

function show(view: View): void {
  host.setState(view);
  host.postMessage({ view });
}

function shapeOf(view: View): number[] {
  return subjects[view.subject]?.shape ?? [];
}

/** Draws all of these two dimensions, and keeps the first index of each other one. */
function wholeView(view: View, down: number, across: number): View {
  const isDrawn = (dim: number) => dim === down || dim === across;
  const begin = view.begin.map((index, dim) => (isDrawn(dim) ? 0 : index));
  const end = shapeOf(view).map((size, dim) => (isDrawn(dim) ? size : (begin[dim] ?? 0) + 1));
  return { subject: view.subject, down, across, begin, end };
}

function choice(label: string, options: [number, string][], chosen: number, choose: (value: number) => void): Node {
  const list = element(
    "select",
    { id: label },
    ...options.map(([value, text]) => element("option", { value: `${value}`, selected: value === chosen }, text)),
  );
  list.onchange = () => {
    choose(Number(list.value));
  };
  return element("label", {}, `${label} `, list);
}

function indexInput(view: View, dim: number, size: number): Node {
  const input = element("input", { id: `index${dim}`, type: "number", min: "0", max: `${size - 1}` });
  input.valueAsNumber = view.begin[dim] ?? 0;
  input.onchange = () => {
    const index = Math.min(Math.max(Math.round(input.valueAsNumber) || 0, 0), size - 1);
    show({ ...view, begin: view.begin.with(dim, index), end: view.end.with(dim, index + 1) });
  };
  return element("label", {}, `Index ${dim} `, input, ` of ${size}`);
}

function controlsOf(view: View): Node[] {
  const { down, across } = view;
  const shape = shapeOf(view);
  const dims = shape.map((size, dim): [number, string] => [dim, `dimension ${dim} (${size})`]);
  const whole = wholeView(view, down, across);
  const zoomOut = element(
    "button",
    { disabled: `${whole.begin.join()} ${whole.end.join()}` === `${view.begin.join()} ${view.end.join()}` },
    "Zoom Out",
  );
  zoomOut.onclick = () => {
    show(whole);
  };
  const names = subjects.map(({ name, shape }, number): [number, string] => [
    number,
    `${name}: ${shape.join("×") || "scalar"}`,
  ]);
  return [
    choice("Value", names, view.subject, (number) => {
      show(subjects[number]?.start ?? view);
    }),
    choice("Down", [[-1, "nothing"], ...dims], down, (dim) => {
      show(wholeView(view, dim, dim === across ? down : across));
    }),
    choice("Across", [[-1, "nothing"], ...dims], across, (dim) => {
      show(wholeView(view, dim === down ? across : down, dim));
    }),
    ...shape.flatMap((size, dim) => (dim === down || dim === across || size === 1 ? [] : indexInput(view, dim, size))),
    zoomOut,
  ];
}

/** Narrows a view to a quarter of its indices in each direction, around a cell. */
function zoomedIn({ view, steps }: Drawing, cell: [number, number]): View {
  const [begin, end] = [[...view.begin], [...view.end]];
  [view.down, view.across].forEach((dim, axis) => {
    const [first, last] = [begin[dim], end[dim]];
    if (first !== undefined && last !== undefined) {
      const length = Math.min(last - first, Math.max(Math.ceil((last - first) / 4), 8));
      const middle = first + ((cell[axis] ?? 0) + 0.5) * (steps[axis] ?? 1);
      const start = Math.min(Math.max(Math.round(middle - length / 2), first), last - length);
      [begin[dim], end[dim]] = [start, start + length];
    }
  });
  return { ...view, begin, end };
}

const arrowKeys: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function figureOf(picture: Picture, drawing: Drawing): Node {
  const { view, rows, columns } = drawing;
  const side = Math.min(Math.floor(pictureSize / Math.max(rows, columns)), 48);
  const canvas = element("canvas", {
    id: `picture of ${picture.title}`,
    tabIndex: 0,
    role: "img",
    ariaLabel: picture.title,
  });
  // A short dimension is stretched, so that a vector is more than a line.
  canvas.width = columns * Math.max(side, Math.floor(48 / columns));
  canvas.height = rows * Math.max(side, Math.floor(48 / rows));
  paint(canvas, picture, rows, columns);
  let cell: [number, number] = [0, 0];
  const point = (row: number, column: number) => {
    cell = [Math.min(Math.max(Math.floor(row), 0), rows - 1), Math.min(Math.max(Math.floor(column), 0), columns - 1)];
    host.postMessage({ view, cell });
  };
  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
    point((offsetY / canvas.clientHeight) * rows, (offsetX / canvas.clientWidth) * columns);
  };
  canvas.onclick = () => {
    show(zoomedIn(drawing, cell));
  };
  canvas.onkeydown = (event) => {
    const move = arrowKeys[event.key];
    if (move) {
      event.preventDefault();
      point(cell[0] + move[0], cell[1] + move[1]);
    } else if (event.key === "Enter") {
      show(zoomedIn(drawing, cell));
    }
  };
  const bar = element("span", { className: "bar" });
  bar.style.background = gradient;
  const legend = marks.flatMap((name, mark) => {
    if (mark === 0 || !picture.marks.includes(mark)) {
      return [];
    }
    const swatch = element("canvas", { width: 12, height: 12, className: "swatch" });
    paint(swatch, { levels: Float32Array.of(0), marks: Uint8Array.of(mark) }, 1, 1);
    return element("span", {}, swatch, name);
  });
  const scale = element("div", { className: "scale" }, picture.scale[0], bar, picture.scale[1], ...legend);
  return element("figure", {}, element("figcaption", {}, picture.title), canvas, scale);
}

function render(drawing: Drawing): void {
  const { view, steps } = drawing;
  const focused = document.activeElement?.id ?? "";
  controls.replaceChildren(...controlsOf(view));
  figures.replaceChildren(...drawing.pictures.map((picture) => figureOf(picture, drawing)));
  document.getElementById(focused)?.focus();
  const ranges = view.begin.map((first, dim) => {
    const last = (view.end[dim] ?? 0) - 1;
    return first === last ? `${first}` : `${first}..${last}`;
  });
  const merged = steps[0] * steps[1] > 1 ? `A cell shows the most extreme of ${steps.join("×")} elements. ` : "";
  notes.textContent = `${subjects[view.subject]?.note ?? ""} Showing [${ranges.join(", ")}]. ${merged}Click to zoom in.`;
  reading.textContent = "Point at an element to read it.";
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if ("subjects" in data) {
    subjects = data.subjects;
    const view = host.getState() ?? subjects[0]?.start;
    if (view) {
      show(view);
    }
  } else if ("drawing" in data) {
    render(data.drawing);
  } else {
    reading.textContent = data.reading;
  }
});
host.postMessage({ ready: true });
