// A flat chart's grid, ticks and titles, as SVG. They decide how much room is left for the data.

import { flatProjection } from "./projection.js";
import { ticksFor } from "./ticks.js";

/** @typedef {import("../stage/theme.js").Theme} Theme */

const MOST_TITLE_LINES = 3;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} tag @param {Spec} attributes @param {...(Node | string)} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} text @param {string} font */
export function widthOf(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** Lines that fit a width, broken between words where that can be done. @param {string} text @param {string} font @param {number} room */
export function wrapped(text, font, room, most = MOST_TITLE_LINES) {
  const words = text
    .split(/(?<=[ \t\n_/]|\p{L}{2}-)/u)
    .flatMap((word) => (widthOf(word, font) > room ? [...word] : word));
  const lines = [""];
  for (const word of words) {
    if (lines.at(-1) && widthOf((lines.at(-1) + word).trimEnd(), font) > room) lines.push("");
    lines[lines.length - 1] += word;
  }
  if (lines.length > most) lines[most - 1] += "…";
  return lines.slice(0, most);
}

/** Widens one range, so that a unit is as long across as up. @param {number[][]} ranges @param {number[]} pixels */
function atEqualScale(ranges, pixels) {
  const unit = Math.max(...ranges.map(([low, high], at) => (high - low) / pixels[at]));
  return ranges.map(([low, high], at) => [-1, 1].map((side) => (low + high + side * unit * pixels[at]) / 2));
}

export class Axes {
  element = svg("svg", { class: "main-svg", "aria-hidden": "true" });
  #drawnFor = "";
  /** @type {Projection | null} */
  #projection = null;

  /**
   * @param {Spec[]} axes Across, then up. @param {number[][]} ranges @param {Size} size @param {Theme} theme
   * @param {number} aside The room to leave on the right.
   */
  draw(axes, ranges, size, theme, aside) {
    const key = JSON.stringify([axes.map((axis) => ({ ...axis, range: 0 })), ranges, size, theme.key, aside]);
    if (key !== this.#drawnFor) this.#projection = this.#build(axes, ranges, size, theme, aside);
    this.#drawnFor = key;
    return this.#projection;
  }

  clear() {
    this.#drawnFor = "";
    this.element.replaceChildren();
  }

  /** @param {Spec[]} axes @param {number[][]} wanted @param {Size} size @param {Theme} theme @param {number} aside */
  #build([across, up], wanted, { width, height }, theme, aside) {
    const { scale } = theme;
    const [line, tickFont] = [15 * scale, theme.font(12)];
    const titles = [
      wrapped(across.title.text, theme.font(13), width - 70 * scale),
      wrapped(up.title.text, theme.font(13), height - 40 * scale),
    ];
    const frame = {
      left: titles[1].length * line + 34 * scale,
      top: 8,
      right: width - 10 - aside,
      bottom: Math.round(height - 23 * scale - titles[0].length * line),
    };
    const ranges = () =>
      up.scaleanchor ? atEqualScale(wanted, [frame.right - frame.left, frame.bottom - frame.top]) : wanted;
    /** @param {import("./ticks.js").Tick[]} ticks */
    const widest = (ticks) => Math.max(0, ...ticks.map(({ text }) => widthOf(text, tickFont)));
    /** @param {number} pixels @param {number} each */
    const howMany = (pixels, each) => Math.min(Math.max(Math.floor(pixels / each), 3), 11);
    const upTicks = () => ticksFor(up, ranges()[1], howMany(frame.bottom - frame.top, 36 * scale));
    frame.left = Math.round(frame.left + Math.max(widest(upTicks()) - 22 * scale, 0));
    if (frame.right - frame.left < 10 || frame.bottom - frame.top < 10) return null;

    let acrossTicks = ticksFor(across, ranges()[0], howMany(frame.right - frame.left, 48 * scale));
    const crowded = () => acrossTicks.length * (widest(acrossTicks) + 10 * scale) > width - frame.left;
    for (let most = acrossTicks.length; most > 1 && crowded(); most--)
      acrossTicks = ticksFor(across, ranges()[0], most);

    const projection = flatProjection(frame, ranges(), [across.type === "log", up.type === "log"]);
    const xs = acrossTicks.map(({ value, text }) => ({ at: projection.project(value, 1).x, text }));
    const ys = upTicks().map(({ value, text }) => ({ at: projection.project(1, value).y, text }));
    const { left, top, right, bottom } = frame;
    /** @param {number} at */
    const crisp = (at) => Math.floor(at) + 0.5;
    const grid = [
      ...xs.map(({ at }) => `M${crisp(at)},${top}V${bottom}`),
      ...ys.map(({ at }) => `M${left},${crisp(at)}H${right}`),
    ];
    /** @param {string} name @param {string} words @param {number} x @param {number} y @param {Spec} more */
    const tick = (name, words, x, y, more) =>
      svg("g", { class: name }, svg("text", { transform: `translate(${x},${y})`, ...more }, words));
    /** @param {string[]} lines @param {string} transform */
    const title = (lines, transform) =>
      svg(
        "text",
        { transform, fill: theme.colour("ink"), "font-size": 13 * scale },
        ...lines.map((words, at) => svg("tspan", { x: 0, y: at * line }, words)),
      );
    const text = { "font-family": theme.family, "font-size": 12 * scale, "text-anchor": "middle" };
    this.element.setAttribute("width", String(width));
    this.element.setAttribute("height", String(height));
    this.element.replaceChildren(
      svg("path", { d: grid.join(""), stroke: theme.colour("grid") }),
      svg("path", {
        d: `M${left - 0.5},${top}V${bottom + 0.5}H${right}`,
        stroke: theme.colour("line"),
        fill: "none",
      }),
      svg(
        "g",
        { ...text, fill: theme.colour("muted") },
        ...xs.map(({ at, text }) => {
          const overhang = Math.max(at + widthOf(text, tickFont) / 2 - width, 0);
          return tick("xtick", text, at, bottom, { x: -overhang, y: 15 * scale });
        }),
        ...ys.map(({ at, text }) =>
          tick("ytick", text, left, at, { x: -5, y: 4 * scale, "text-anchor": "end" }),
        ),
        title(titles[0], `translate(${(left + right) / 2},${bottom + 33 * scale})`),
        title(titles[1], `translate(${12 * scale},${(top + bottom) / 2}) rotate(-90)`),
      ),
    );
    return projection;
  }

  /** The address of a picture of the axes. */
  get picture() {
    return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(this.element))}`;
  }
}
