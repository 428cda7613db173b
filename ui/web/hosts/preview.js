// What a link shows while Python loads: its title and its points. It is only a picture, so it checks nothing, and
// leaves out what it cannot read. ui/links is the real reader.

import { drawing, h } from "../common/dom.js";

/** @typedef {Record<string, string>} Query */
/** @typedef {{names: string[], columns: number[][], x?: number[], y?: number}} PreviewSheet */
/**
 * What tools/site knows beforehand.
 * @typedef {object} Known
 * @property {Record<string, PreviewSheet>} sheets Built-in data and samples, by their sorted parameters.
 * @property {Record<string, Query[]>} lessons The link of each beat, with the lesson's title.
 */

const [WIDTH, HEIGHT, MARGIN] = [640, 360, 14];
const MOST_POINTS = 2000;

/** @param {Query} query @param {() => Promise<Known>} known */
export async function preview(query, known) {
  let title = query.title;
  const picture = async () => {
    const beat = Number(query.beat ?? 1) - 1;
    let [scene, packed] = [query, query.points ? bytesOf(query.points) : null];
    if (query.lesson_data) {
      const [{ title: named, beats, sizes }, sheets] = await unpacked(bytesOf(query.lesson_data));
      title = named;
      if (!query.v) {
        const { scene: settings, sheet } = beats[beat];
        const start = sizes
          .slice(0, sheet)
          .reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b, 0);
        [scene, packed] = [settings, sheets.slice(start, start + sizes[sheet])];
      }
    } else if (query.lesson) {
      const written = (await known()).lessons[query.lesson][beat];
      title = written.title;
      if (!query.v) [scene, packed] = [written, written.points ? bytesOf(written.points) : null];
    }
    if (scene.kind === "landscape" || scene.rows) return null;
    return scatter(packed ? await packedSheet(packed, known) : await spelledSheet(scene, known), scene);
  };
  const points = await picture().catch(() => null);
  return [title && h("h1", {}, title), points].filter((part) => part instanceof Element);
}

/** @param {string} text */
function bytesOf(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
}

/** A line of JSON, and the bytes after it. @param {Uint8Array<ArrayBuffer>} bytes @returns {Promise<[Spec, Uint8Array<ArrayBuffer>]>} */
async function unpacked(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const plain = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = plain.indexOf(10);
  return [JSON.parse(new TextDecoder().decode(plain.subarray(0, end))), plain.subarray(end + 1)];
}

/** See ui/links/packing.py. @param {Uint8Array<ArrayBuffer>} bytes @param {() => Promise<Known>} known */
async function packedSheet(bytes, known) {
  const [{ recipe: preset, names, rows, columns: codings }, planes] = await unpacked(bytes);
  if (preset) return spelledSheet(preset, known);
  const code = new DataView(new ArrayBuffer(8));
  let start = 0;
  const columns = codings
    .slice(0, 100)
    .map((/** @type {[number, number | null, number]} */ [width, decimals, lowest]) => {
      const values = Array.from({ length: Math.min(rows, MOST_POINTS) }, (_, row) => {
        for (let at = 0; at < 8; at++) code.setUint8(at, at < width ? planes[start + at * rows + row] : 0);
        if (decimals === null) return code.getFloat64(0, true);
        const whole = Number(code.getBigUint64(0, true));
        return [Number.NaN, 0][whole] ?? (whole - 2 + lowest) / 10 ** decimals;
      });
      start += width * rows;
      return values;
    });
  return { names, columns };
}

/** @param {Query} query @param {() => Promise<Known>} known @returns {Promise<PreviewSheet>} */
async function spelledSheet(query, known) {
  if (query.y === undefined) {
    const preset = new URLSearchParams(
      Object.entries(query).filter(([name]) => /^(data$|sample\.)/.test(name)),
    );
    preset.sort();
    return (await known()).sheets[String(preset)];
  }
  const given = Object.keys(query).filter((name) => /^(x\d*|y)$/.test(name));
  given.sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  return {
    names: given.map((name) => query[`${name}.name`] ?? name),
    columns: given.map((name) => query[name].split(/[_,]/).map(Number)),
  };
}

/** y against the first input, or two classes over their two inputs. @param {PreviewSheet} sheet @param {Query} query */
function scatter({ names, columns, y = columns.length - 1, x = [...Array(y).keys()] }, query) {
  const picked = (/** @type {string} */ name) =>
    query[`pick.${name}`]?.split(/[_,]/).filter(Boolean).map(Number) ?? [];
  const [chosen, [target = y], [totals], [filter], kept] = ["x", "y", "totals", "filter", "kept"].map(picked);
  const [across = -1, second] = chosen.length ? chosen : x;
  const rows = [...columns[target].keys()].filter(
    (row) => !kept.length || kept.includes(columns[filter][row]),
  );
  const classes = [...new Set(rows.map((row) => columns[target][row]))].sort((a, b) => a - b);
  const isMap = second >= 0 && classes.length === 2;
  const up = isMap ? second : target;
  const points = rows
    .map((row) => [
      across < 0 ? row : columns[across][row],
      columns[up][row] / (columns[totals]?.[row] ?? 1),
      isMap ? classes.indexOf(columns[target][row]) : 0,
    ])
    .filter((point) => point.every(Number.isFinite));
  const [toX, toY] = [WIDTH, HEIGHT].map((size, axis) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (/** @type {number} */ value) =>
      MARGIN + (size - 2 * MARGIN) * (high > low ? (value - low) / (high - low) : 0.5);
  });
  const caption = `${names[up]} against ${names[across] ?? "the row's number"}`;
  const figure = h("figure", { "data-testid": "preview", "data-points": points.length });
  // Lines of no length, whose round ends are the dots.
  /** @type {Picture} */
  const paths = (isMap ? ["group0", "group1"] : [""]).map((look) => [look, ""]);
  for (const [x, y, own] of points)
    paths[own][1] += `M${toX(x).toFixed(1)} ${(HEIGHT - toY(y)).toFixed(1)}h0`;
  const svg = drawing("", `0 0 ${WIDTH} ${HEIGHT}`, paths);
  svg.setAttribute("stroke-width", points.length > 100 ? "5" : "10");
  figure.append(svg, h("figcaption", {}, caption));
  return points.length ? figure : null;
}
