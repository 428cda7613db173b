// Reads the bytes that ui/show/wire.py writes.

/** @type {Record<string, new (buffer: ArrayBuffer) => Float64Array | Float32Array | Int32Array | Uint8Array>} */
const ARRAYS = { float64: Float64Array, float32: Float32Array, int32: Int32Array, uint8: Uint8Array };
/** @type {WeakMap<object, string>} */
const names = new WeakMap();

/** @param {Uint8Array} bytes @returns {Spec} */
export function decode(bytes) {
  let at = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const [sizes, body] = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)));
  const blobs = new Map();
  for (const [name, size] of sizes) {
    blobs.set(name, new Uint8Array(bytes.subarray(at, at + size)).buffer); // The copy aligns it.
    at += size;
  }

  /** @param {Spec} value @returns {Spec} */
  function revive(value) {
    if (value === null || typeof value !== "object") return value;
    if (!("$" in value)) {
      for (const key in value) value[key] = revive(value[key]);
      return value;
    }
    const flat = new ARRAYS[value.dtype](blobs.get(value.$));
    const { width } = value;
    const array = width
      ? Array.from({ length: flat.length / width }, (_, row) => flat.subarray(row * width, (row + 1) * width))
      : flat;
    names.set(array, value.$);
    return array;
  }
  return revive(body);
}

/** Text that is equal for equal parts of shows, and short whatever arrays they hold. @param {unknown} part */
export function fingerprint(part) {
  return JSON.stringify(
    part,
    (_, value) => (value && typeof value === "object" && names.get(value)) || value,
  );
}
