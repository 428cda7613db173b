// The Fit view's plotly figure for a report, with its title above and its statistics below. The PNG is a picture
// of the SVG. See figure_spec in ui/exports/figure.py.

import { isInside, placesOf } from "../charts/pixels.js";
import { Plot } from "../charts/plot.js";
import { h } from "../common/dom.js";
import { Theme } from "../stage/theme.js";
import { imageAt, offstage, PLAIN_FONT } from "./capture.js";
import { saveCanvas } from "./downloads.js";
import { unbroken, wrapped } from "./text.js";

/** Of the box within the axes, unless the figure is given a height. */
const PLOT_SHAPE = 0.56;
const LEAST_PLOT_HEIGHT = 70;
const MARGIN = 10;
const AXIS_ROOM = 46;
const LINE_SPACING = 1.4;
const PNG_PIXEL_RATIO = 4;
/** Darker than on a screen, and with no transparency, which Word would paint black. */
const ON_PAPER = { muted: "#333b47", line: "#333b47", grid: "#e7eaee" };
/** The groups' symbols, in their order. */
const GLYPHS = "●■▲◆▼⬟";

/** @typedef {{text: string, size: number, weight?: number, colour?: string, mark?: string, gap?: number}} Words */

/** Light, whatever the page is, and in a font that every computer has. @param {HTMLElement} root */
function paperTheme(root) {
  const sample = h("div", { class: "fs-stage", hidden: true });
  for (const [name, colour] of Object.entries(ON_PAPER)) sample.style.setProperty(`--fs-${name}`, colour);
  root.after(sample);
  return Object.assign(new Theme(sample), { key: "paper", family: PLAIN_FONT });
}

/** Text that plotly shows as it is. XML has no way to write a control character. @param {string} text */
const plain = (text) =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Paragraphs as lines, each with how far down it stands. @param {Words[]} paragraphs @param {Theme} theme @param {number} width */
function setLines(paragraphs, theme, width) {
  let height = 0;
  const lines = paragraphs.flatMap(({ text, size, weight = 400, colour = "ink", mark = "", gap = 0 }) => {
    height += gap;
    const group = Number(mark.slice(5));
    const key = mark && `<span style="color:${theme.group(group)}">${GLYPHS[group % 6]}</span> `;
    const room = width - 2 * MARGIN - (mark ? 14 : 0);
    return (text ? wrapped(text, theme.font(size, weight), room) : []).map((words, at) => {
      height += LINE_SPACING * size;
      const font = { size, weight, color: `$${colour}` };
      return { text: (at ? "" : key) + plain(words.trimEnd()), font, down: height };
    });
  });
  return { lines, height: Math.ceil(height) };
}

/** @param {FigureSpec["statistics"][0]} line @returns {Words} */
function statisticsLine({ mark, lead, parts }) {
  if (!parts.length) return { text: unbroken(lead), size: 12, weight: 700 };
  const values = parts.map((text) => text.replaceAll(" ", "\u00a0")).join(",  ");
  return { text: `${unbroken(lead)}${/[^:]$/.test(lead) ? ";" : ""}  ${values}`.trim(), size: 11, mark };
}

/** @param {Spec} trace */
const isReading = ({ meta, text }) => meta.shape === "prediction" && text;

/** A label on a leader for each reading, wherever it covers least. On paper, nothing can be pointed at.
 * @param {Spec[]} traces @param {Projection} projection */
function readingLabels(traces, projection) {
  const { frame } = projection;
  const drawn = traces.filter(({ mode }) => mode).flatMap((trace) => placesOf(projection, trace));
  /** @type {{x: number, y: number, half: number}[]} */
  const taken = [];
  return traces.filter(isReading).flatMap(({ meta, text: [text] }) => {
    const [at, half] = [projection.project(meta.at[0], meta.at[1]), 3.2 * text.length + 4];
    if (!isInside(frame, at)) return [];
    const places = [22, 40, 58, 76, 94].flatMap((far) =>
      [1, -1].flatMap((side) =>
        [-1, 1].map((way) => {
          const [x, y] = [at.x + side * (half + 20), at.y + way * far];
          const covers = (/** @type {Place & {half?: number}} */ other) =>
            Math.abs(other.x - x) < half + (other.half ?? 4) && Math.abs(other.y - y) < 15;
          const fits = [-1, 1].every((end) => isInside(frame, { x: x + end * half, y: y + end * 8 }));
          const cost = far / 20 + drawn.filter(covers).length + (fits && !taken.some(covers) ? 0 : 1e6);
          return { x, y, half, side, cost };
        }),
      ),
    );
    const best = places.reduce((one, other) => (other.cost < one.cost ? other : one));
    taken.push(best);
    return {
      ...{ text, font: { size: 11, color: "$ink" }, bgcolor: "$paper", xref: "paper", yref: "paper" },
      x: (at.x - frame.left) / (frame.right - frame.left),
      y: (frame.bottom - at.y) / (frame.bottom - frame.top),
      ...{ ax: best.side * 20, ay: best.y - at.y, xanchor: best.side > 0 ? "left" : "right" },
      ...{ arrowhead: 0, arrowwidth: 0.8, arrowcolor: "$ink", standoff: 6 },
    };
  });
}

/** @param {Stage} stage @param {FigureSpec} figure */
export async function drawFigure({ root, views, show, plotly }, figure) {
  const { title, chart, statistics, notes, width } = figure;
  const [theme, plot] = [paperTheme(root), new Plot(plotly)];
  const { layout } = chart;
  const marks = chart.traces.filter(isReading).map((trace) => ({ ...trace, mode: "markers" }));
  const traces = [...chart.traces.filter((trace) => !isReading(trace)), ...marks];
  plot.hidden = new Set(views[0].plot.hidden);
  const head = setLines([{ text: title, size: width < 450 ? 13 : 16, weight: 700 }], theme, width);
  const last = { text: `${notes} ${chart.caption}`.trim(), size: 10, colour: "muted", gap: 2 };
  const foot = setLines([...statistics.map(statisticsLine), last], theme, width);
  const state = { theme, show, time: 0, coarse: false };
  const holder = offstage(root, plot);
  try {
    // Drawn once by itself, the chart shows how much room its legend, ticks and titles need.
    const bare = { width, height: figure.height ?? Math.round(PLOT_SHAPE * width) + 2 * AXIS_ROOM };
    await plot.draw({ traces, layout, size: bare, state });
    if (!plot.plotly || !plot.projection) throw new Error("The chart did not load.");
    const { left, top, bottom } = plot.projection.frame;
    const margin = {
      l: left + MARGIN,
      r: MARGIN + 8,
      t: MARGIN + head.height + top,
      b: bare.height - bottom + foot.height + MARGIN,
    };
    const around = margin.t + margin.b;
    const height = Math.max(figure.height ?? around + PLOT_SHAPE * width, around + LEAST_PLOT_HEIGHT);
    const size = { width, height: Math.ceil(height) };
    /** @param {typeof head} block @param {number} from Pixels from the top. */
    const notesOf = ({ lines }, from) =>
      lines.map(({ down, ...line }) => ({
        ...line,
        ...{ xref: "paper", yref: "paper", x: 0, y: 1, xanchor: "left", yanchor: "bottom", borderpad: 0 },
        ...{ xshift: MARGIN - margin.l, yshift: margin.t - from - down, showarrow: false },
      }));
    const legend = { ...layout.legend, xref: "paper", yref: "paper", yanchor: "bottom" };
    const annotations = [...notesOf(head, MARGIN - 4), ...notesOf(foot, size.height - MARGIN - foot.height)];
    const framed = { ...layout, margin, annotations, legend, paper_bgcolor: "$paper" };
    await plot.draw({ traces, layout: framed, size, state });
    const labels = readingLabels(traces, plot.projection);
    if (labels.length)
      await plot.draw({
        traces,
        layout: { ...framed, annotations: [...annotations, ...labels] },
        size,
        state,
      });
    const text = await plot.plotly.toImage(plot.element, { format: "svg", imageDataOnly: true, ...size });
    const cramped = size.height > (figure.height ?? Infinity);
    return { text, ...size, cramped, address: `data:image/svg+xml,${encodeURIComponent(text)}` };
  } finally {
    plot.clear();
    holder.remove();
    theme.root.remove();
  }
}

/** @param {Size & {address: string}} figure @param {string} name */
export async function savePng({ address, width, height }, name) {
  const canvas = h("canvas", { width: PNG_PIXEL_RATIO * width, height: PNG_PIXEL_RATIO * height });
  canvas.getContext("2d")?.drawImage(await imageAt(address), 0, 0, canvas.width, canvas.height);
  await saveCanvas(canvas, name);
}
