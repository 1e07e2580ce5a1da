import { unzipSync } from "fflate";

const readers = {
  b1: Uint8Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  i8: BigInt64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  u8: BigUint64Array,
  f4: Float32Array,
  f8: Float64Array,
  c8: Float32Array,
  c16: Float64Array,
};

export interface NumPyArray {
  /** NumPy's code of the element type, such as "f4". */
  type: keyof typeof readers;
  /** The two parts of a complex number are one more dimension. */
  shape: number[];
  data: InstanceType<(typeof readers)[keyof typeof readers]>;
  /** Has 1 for each unwritten element and 2 for each that is poison. It is absent if there are none. */
  undefinedMask?: NumPyArray;
}

function readNpy(bytes: Uint8Array): NumPyArray {
  const start = 10 + new DataView(bytes.buffer, bytes.byteOffset).getUint16(8, true);
  const header = Buffer.from(bytes.subarray(10, start)).toString();
  const type = /'descr': '.(\w+)'/.exec(header)?.[1] as NumPyArray["type"];
  const sizes = /'shape': \((.*?)\)/.exec(header)?.[1]?.match(/\d+/g) ?? [];
  const reader = readers[type];
  const count = (bytes.length - start) / reader.BYTES_PER_ELEMENT;
  const data = new reader(bytes.buffer as ArrayBuffer, bytes.byteOffset + start, count);
  return { type, shape: [...sizes.map(Number), ...(type.startsWith("c") ? [2] : [])], data };
}

/** Reads a file that slicewise has written with `--widen`. */
export function readNpz(file: Uint8Array): Map<string, NumPyArray> {
  // A Buffer would hand out its entries without copying them, and so not aligned.
  const entries = unzipSync(new Uint8Array(file.buffer, file.byteOffset, file.length));
  const arrays = new Map(Object.entries(entries).map(([name, bytes]) => [name.slice(0, -4), readNpy(bytes)]));
  for (const [name, array] of arrays) {
    array.undefinedMask = arrays.get(`${name}.undefined`);
    arrays.delete(`${name}.undefined`);
  }
  return arrays;
}

/** Gives the entry of a mask for an element. A mask has one entry for both parts of a complex number. */
export function maskAt(mask: NumPyArray | undefined, array: NumPyArray, position: number): number {
  return mask ? Number(mask.data[mask.data.length < array.data.length ? position >> 1 : position]) : 0;
}

/** Writes an element with as few digits as identify it. */
export function spellElement(array: NumPyArray, position: number): string {
  const value = array.data[position];
  const undefinedKind = ["", "unwritten", "poison"][maskAt(array.undefinedMask, array, position)];
  if (undefinedKind) {
    return undefinedKind;
  }
  if (array.type === "b1") {
    return String(value === 1);
  }
  return array.data instanceof Float32Array ? spellFloat32(Number(value)) : String(value);
}

export function spellFloat32(value: number): string {
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) {
      return Object.is(value, -0) ? "-0" : String(short);
    }
  }
  return String(value);
}
