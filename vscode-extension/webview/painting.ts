import { marks, type Picture } from "./messages";

type Colour = [number, number, number];

/** The scale gets steadily lighter, so it can be read without telling colours apart. */
const stops: Colour[] = [
  [12, 24, 68],
  [58, 110, 150],
  [190, 175, 120],
  [255, 244, 170],
];

export const gradient = `linear-gradient(to right, ${stops.map((stop) => `rgb(${stop.join(" ")})`).join(", ")})`;

function colourAt(level: number): Colour {
  const place = Math.min(Math.max(level, 0), 1) * (stops.length - 1);
  const [low = [0, 0, 0], high = low] = stops.slice(Math.floor(place));
  return low.map((part, index) => part + ((high[index] ?? 0) - part) * (place % 1)) as Colour;
}

/** What is no number has a pattern of its own, and not just a colour. */
const patterns: Record<(typeof marks)[number], ((x: number, y: number) => boolean) | undefined> = {
  number: undefined,
  infinite: (x) => x % 4 < 2,
  NaN: (_, y) => y % 4 < 2,
  unwritten: (x, y) => (x + y) % 6 < 3,
  poison: (x, y) => x % 6 < 3 === y % 6 < 3,
};

export function paint(
  canvas: HTMLCanvasElement,
  picture: Omit<Picture, "title" | "scale">,
  rows: number,
  columns: number,
): void {
  const { width, height } = canvas;
  const image = new ImageData(width, height);
  const colours = Array.from(picture.levels, colourAt);
  const patternOf = marks.map((mark) => patterns[mark]);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const cell = Math.floor((y * rows) / height) * columns + Math.floor((x * columns) / width);
      const pattern = patternOf[picture.marks[cell] ?? 0];
      const at = 4 * (y * width + x);
      image.data.set(pattern ? (pattern(x, y) ? [255, 255, 255] : [200, 30, 60]) : (colours[cell] ?? []), at);
      image.data[at + 3] = 255;
    }
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
