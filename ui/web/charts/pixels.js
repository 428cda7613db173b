// What motions share where they work in pixels: places, labels, and arrowheads at the edge of the view.

export const NOWHERE = { x: [Number.NaN], y: [Number.NaN] };
/** Among places, it breaks a line. */
export const BREAK = { x: Number.NaN, y: Number.NaN };

/** @type {WeakMap<object, {key: string, value: unknown}>} */
const kept = new WeakMap();

/** Work on a trace that holds until the view changes.
 * @template T @param {Moment} moment @param {object} meta @param {() => T} make @returns {T} */
export function perView({ projection, coarse }, meta, make) {
  const key = `${projection.key} ${coarse}`;
  if (kept.get(meta)?.key !== key) kept.set(meta, { key, value: make() });
  return /** @type {T} */ (kept.get(meta)?.value);
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {Frame} frame @param {Place} at */
export function isInside(frame, { x, y }) {
  return x >= frame.left - 1 && x <= frame.right + 1 && y >= frame.top - 1 && y <= frame.bottom + 1;
}

/** @param {Place} from @param {Place} to */
export const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** @param {Place} from @param {number} angle @param {number} far */
export const along = (from, angle, far) => ({
  x: from.x + far * Math.cos(angle),
  y: from.y + far * Math.sin(angle),
});

/** Where a trace's places are on the screen. @param {Projection} projection @param {Spec} trace @returns {Place[]} */
export function placesOf(projection, { x, y, z }) {
  return Array.from(x, (across, at) => projection.project(across, y[at], z?.[at]));
}

/** A trace's x and y for places on the screen. Over a 3D chart they stay pixels.
 * @param {Moment} moment @param {Place[]} places */
export function fromPixels({ projection: { invert } }, places) {
  const values = invert ? places.map(invert) : places;
  return { x: values.map(({ x }) => x), y: values.map(({ y }) => y) };
}

/** The nearest place in view, and the way from there in degrees clockwise from up. @param {Moment} moment @param {Place} at */
function atEdge({ projection: { frame }, theme }, at) {
  const room = 9 * theme.scale;
  const x = clamp(at.x, frame.left + room, frame.right - room);
  const y = clamp(at.y, frame.top + room, frame.bottom - room);
  return { x, y, angle: Math.round((Math.atan2(at.x - x, y - at.y) * 180) / Math.PI) || 0 };
}

/** Turns a trace into arrowheads toward places that have left the view.
 * @param {Moment} moment @param {Place[]} places @param {string} color */
export function edgeMarks(moment, places, color) {
  const edges = places.map((place) => atEdge(moment, place));
  const marker = { color, symbol: "triangle-up", size: 12, line: { color: "$paper", width: 1 } };
  return { ...fromPixels(moment, edges), marker: { ...marker, angle: edges.map(({ angle }) => angle) } };
}

/** The line of the runner in focus is heavier. @param {Moment} moment @param {number} runner @param {Spec} trace */
export function lineOf({ show }, runner, { line }) {
  return runner === show.focus ? { ...line, width: 1.25 * line.width } : line;
}

/** A trace's words beside `at`. `placeLabels` fills them in, once all of a chart's are known.
 * @param {Moment} moment @param {Place} at @param {Spec} trace @param {string} [words] */
export function label({ labels }, at, trace, words = trace.text?.[0] ?? "") {
  if (!trace.text) return {};
  const shown = { text: [""], textposition: ["top right"] };
  labels.push({ at, words, shown });
  return shown;
}

/** Each goes where it stays in view and clear of the others, or is left out. The highest choose first, so that
 * names which crowd each other keep the order of their lines. @param {Moment} moment */
export function placeLabels({ projection: { frame }, theme, labels }) {
  const line = 13 * theme.scale;
  /** @type {{left: number, right: number, y: number}[]} */
  const taken = [];
  /** @param {(typeof taken)[0]} box */
  const isFree = ({ left, right, y }) =>
    isInside(frame, { x: left, y: y - 5 }) &&
    isInside(frame, { x: right, y: y + 5 }) &&
    taken.every((other) => left >= other.right || right <= other.left || Math.abs(y - other.y) > line - 1);
  const inView = labels.filter(({ at }) => isInside(frame, at));
  for (const { at, words, shown } of inView.sort((one, other) => one.at.y - other.at.y)) {
    const width = (7 * words.length + 8) * theme.scale;
    const boxes = Object.entries({ right: at.x, left: at.x - width }).flatMap(([side, left]) =>
      ["top", "middle", "bottom"].map((level, row) => {
        return { left, right: left + width, y: at.y + (row - 1) * line, position: `${level} ${side}` };
      }),
    );
    const box = boxes.find(isFree);
    if (!box) continue;
    taken.push(box);
    [shown.text[0], shown.textposition[0]] = [words, box.position];
  }
}

/** The values under a pixel, with no more digits than a pixel can tell. @param {{projection: Projection | null}} chart @param {Place} at */
export function valuesUnder({ projection }, at) {
  const invert = /** @type {(place: Place) => Place} */ (projection?.invert);
  const [here, next] = [invert(at), invert({ x: at.x + 1, y: at.y + 1 })];
  return [
    [here.x, next.x],
    [here.y, next.y],
  ].map(([value, beside]) => {
    const digits =
      Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(Math.abs(beside - value))) + 1;
    return digits >= 1 ? Number(value.toPrecision(Math.min(digits, 17))) : 0;
  });
}
