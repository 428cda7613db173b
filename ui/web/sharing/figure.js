// The Fit view as a figure for a report. It is drawn once, as SVG, by the stage's own axes and layers; the PNG is a
// picture of that. See figure_spec in ui/exports/report.py.

import { Axes, svg } from "../charts/axes.js";
import { scatterLayers } from "../charts/points.js";
import { h, save } from "../common/dom.js";
import { LAYERS, STILL_LAYERS } from "../stage/registry.js";
import { Theme } from "../stage/theme.js";
import { saveCanvas } from "./capture.js";
import { keyed, legend, paragraph, stacked, unbroken } from "./lettering.js";
import { SvgPen } from "./svg_pen.js";

const WIDTH = 640;
const CHART_HEIGHT = 390;
const MARGIN = 16;
const PNG_SHARPNESS = 4;
/** Darker than on a screen, and with no transparency, which Word would paint black. */
const ON_PAPER = { muted: "#333b47", line: "#333b47", grid: "#e7eaee" };

/** Light, whatever the page is, and in a font that every computer has. @param {HTMLElement} root */
function paperTheme(root) {
  const sample = h("div", { class: "fs-stage", hidden: true });
  for (const [name, colour] of Object.entries(ON_PAPER)) sample.style.setProperty(`--fs-${name}`, colour);
  root.after(sample);
  return Object.assign(new Theme(sample), {
    key: "paper",
    scale: 1.05,
    family: "Arial, Helvetica, sans-serif",
  });
}

/** @param {ChartSpec} spec @param {number[][]} ranges @param {Theme} theme @param {Show} show */
function plot(spec, ranges, theme, show) {
  const [axes, pen, { xaxis, yaxis }] = [new Axes(), new SvgPen(), spec.layout];
  const size = { width: WIDTH - 2 * MARGIN, height: CHART_HEIGHT };
  const projection = axes.draw([{ ...xaxis, dates: spec.dates }, yaxis], ranges, size, theme, 0);
  if (!projection) return [];
  const canvas = { pen: pen.asCanvas, projection, theme, show, time: 0, labels: [] };
  const layers = [
    ...spec.traces.filter(({ type }) => type === "scatter").flatMap(scatterLayers),
    ...spec.layers,
  ];
  layers.forEach((layer) => {
    for (const draw of [STILL_LAYERS[layer.type], LAYERS[layer.type]]) {
      draw?.(canvas, layer);
      pen.globalAlpha = 1;
    }
  });
  const { left, top, right, bottom } = projection.frame;
  const frame = svg("rect", { x: left, y: top, width: right - left, height: bottom - top });
  pen.element.setAttribute("clip-path", "url(#frame)");
  return [...axes.element.children, svg("clipPath", { id: "frame" }, frame), pen.element];
}

/** @param {FigureSpec["fits"][0]} fit @param {Theme} theme @param {number} whole */
function caption({ mark, equation, lines }, theme, whole) {
  const room = mark ? whole - 25 : whole;
  const spaced = (/** @type {string[]} */ line) => line.map((text) => ["", text]);
  const words = stacked([
    paragraph(theme, unbroken(equation), room, { size: 13.5, weight: 700 }),
    ...lines.map((line) => legend(theme, spaced(line), 0, room)),
    5,
  ]);
  return mark ? keyed(theme, mark, 0, words) : words;
}

/** @param {import("../stage/stage.js").Stage} stage @param {FigureSpec} figure */
export function drawFigure({ root, views, show }, { title, chart, fits, notes }) {
  const [theme, room] = [paperTheme(root), WIDTH - 2 * MARGIN];
  try {
    const spec = chart ?? views[0].spec;
    const ranges = chart ? [chart.layout.xaxis.range, chart.layout.yaxis.range] : views[0].ranges;
    const head = stacked([
      paragraph(theme, title, room, { size: 16, weight: 700 }),
      2,
      legend(theme, spec.legend, 0, room),
    ]);
    const foot = stacked([
      8,
      ...fits.map((fit) => caption(fit, theme, room)),
      paragraph(theme, `${notes} ${spec.caption}`.trim(), room, { size: 11, colour: "muted" }),
    ]);
    const [pen, top] = [new SvgPen(), MARGIN + head.height];
    stacked([head, CHART_HEIGHT, foot]).draw(pen.asCanvas, MARGIN, MARGIN);
    const height = Math.ceil(top + CHART_HEIGHT + foot.height + MARGIN);
    const whole = svg(
      "svg",
      { width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}`, role: "img" },
      svg("title", {}, title),
      svg("rect", { width: WIDTH, height, fill: "white" }),
      svg("g", { transform: `translate(${MARGIN},${top.toFixed()})` }, ...plot(spec, ranges, theme, show)),
      pen.element,
    );
    // XML has no way to write a control character.
    const text = new XMLSerializer().serializeToString(whole).replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
    return { text, width: WIDTH, height, address: `data:image/svg+xml,${encodeURIComponent(text)}` };
  } finally {
    theme.root.remove();
  }
}

/** @param {ReturnType<typeof drawFigure>} figure @param {string} name */
export async function saveSvg({ text }, name) {
  save(name, new Blob([text], { type: "image/svg+xml" }));
}

/** @param {ReturnType<typeof drawFigure>} figure @param {string} name */
export async function savePng({ address, width, height }, name) {
  const image = h("img", { src: address });
  await image.decode();
  const canvas = h("canvas", { width: PNG_SHARPNESS * width, height: PNG_SHARPNESS * height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  await saveCanvas(canvas, name);
}
