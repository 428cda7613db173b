// Reads the bytes that ui/show/wire.py writes.

/** @type {Record<string, new (buffer: ArrayBuffer) => Float64Array | Float32Array | Int32Array | Uint8Array>} */
const ARRAYS = { float64: Float64Array, float32: Float32Array, int32: Int32Array, uint8: Uint8Array };
/** @type {WeakMap<object, string>} */
const names = new WeakMap();

const KEPT_REPLIES = 12;

/** @param {Spec} old @param {Spec} changes @returns {Spec} */
function changed(old, changes) {
  if (Array.isArray(changes)) return changes[0];
  const made = /** @type {Spec} */ (Array.isArray(old) ? [...old] : { ...old });
  for (const [key, change] of Object.entries(changes)) {
    if (Array.isArray(change) && !change.length) delete made[key];
    else made[key] = changed(old[key], change);
  }
  return made;
}

/** One session's replies, each of which may hold only what differs from an earlier one. */
export class Wire {
  /** The number of the last reply. */
  seen = 0;
  /** @type {Map<number, {body: Spec, arrays: Map<string, ArrayBuffer>}>} */
  #earlier = new Map();

  /** @param {Uint8Array} bytes @returns {Spec | null} None if it builds on a reply that is no longer here. */
  decode(bytes) {
    let at = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const [sizes, sent, number = 0, baseNumber] = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)));
    const base = this.#earlier.get(baseNumber);
    this.seen = baseNumber && !base ? 0 : number;
    if (baseNumber && !base) return null;
    const [body, arrays] = [base ? changed(base.body, sent) : sent, new Map()];
    for (const [name, size] of sizes) {
      arrays.set(name, new Uint8Array(bytes.subarray(at, at + size)).buffer); // The copy aligns it.
      at += size;
    }
    for (const name of body[0]) if (!arrays.has(name)) arrays.set(name, base?.arrays.get(name));
    this.#earlier.delete(number);
    this.#earlier.set(number, { body, arrays });
    if (this.#earlier.size > KEPT_REPLIES) this.#earlier.delete([...this.#earlier.keys()][0]);
    return revived(body[1], body[0], arrays);
  }
}

/** A show that stands by itself. @param {Uint8Array} bytes */
export function decode(bytes) {
  return /** @type {Spec} */ (new Wire().decode(bytes));
}

/** A copy with its arrays in place. @param {Spec} value @param {string[]} listed @param {Map<string, any>} arrays @returns {Spec} */
function revived(value, listed, arrays) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((part) => revived(part, listed, arrays));
  if (!("$" in value)) {
    const copy = { ...value };
    for (const key in copy) copy[key] = revived(copy[key], listed, arrays);
    return copy;
  }
  const flat = new ARRAYS[value.dtype](arrays.get(listed[value.$]));
  const { width } = value;
  const array = width
    ? Array.from({ length: flat.length / width }, (_, row) => flat.subarray(row * width, (row + 1) * width))
    : flat;
  names.set(array, listed[value.$]);
  return array;
}

/** Text that is equal for equal parts of shows, and short whatever arrays they hold. @param {unknown} part */
export function fingerprint(part) {
  return JSON.stringify(
    part,
    (_, value) => (value && typeof value === "object" && names.get(value)) || value,
  );
}
