// Pointing at a point names its row, and lights that row in every chart.

import { h, write } from "../common/dom.js";
import { dateText, number } from "../common/format.js";
import { isInside, ring } from "./marks.js";
import { pointPlaces } from "./points.js";

/** What is pointed at on each stage, and in which chart. @type {WeakMap<object, {row: number, by: Pointing}>} */
const pointed = new WeakMap();

export class Pointing {
  element = h("div", { class: "fs-tip", hidden: true, "data-testid": "pointed" });
  /** As last drawn. @type {Canvas | null} */
  #canvas = null;
  /** @type {Spec[]} */
  #layers = [];

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  /** The row that is pointed at, or -1. */
  get row() {
    return pointed.get(this.chart.stage)?.row ?? -1;
  }

  /** @param {Place} at @param {number} reach */
  rowAt(at, reach) {
    let [found, nearest] = [-1, reach];
    for (const layer of this.#layers)
      for (const [index, { x, y }] of pointPlaces(/** @type {Canvas} */ (this.#canvas), layer).entries()) {
        const distance = Math.hypot(x - at.x, y - at.y);
        if (distance <= nearest) [found, nearest] = [layer.rows[index], distance];
      }
    return found;
  }

  /** @param {number} row */
  point(row) {
    if (row === this.row) return;
    pointed.set(this.chart.stage, { row, by: this });
    this.chart.stage.wake();
  }

  /** Goes on to the next row, or back. @param {number} way */
  advance(way) {
    const rows = this.#layers.flatMap((layer) => [...layer.rows]).sort((a, b) => a - b);
    const row = rows.at((Math.max(rows.indexOf(this.row), -Math.max(way, 0)) + way) % rows.length) ?? -1;
    this.point(row);
    this.chart.stage.announce(this.#name(row));
  }

  /** @param {number} row */
  #name(row) {
    const { drawn } = this.chart.stage.show;
    const at = drawn?.rows.indexOf(row) ?? -1;
    const group = drawn?.group ? drawn.groupNames[drawn.group[at]] : "";
    const [points, rows] = this.chart.spec.numbering ?? [];
    const inTable = rows?.[points.indexOf(row)] ?? row;
    return [`Row ${inTable + 1}`, group, drawn?.out?.[at] && "left out"].filter(Boolean).join(" · ");
  }

  /** @param {Spec} layer @param {number} at */
  #values({ x, y, z, sigma }, at) {
    const { layout, dates } = this.chart.spec;
    if (z || !y) return [];
    return [
      `${layout.xaxis.title.text}: ${dates ? dateText(x[at]) : number(x[at], 7)}`,
      `${layout.yaxis.title.text}: ${number(y[at], 7)}${sigma ? ` ± ${number(sigma[at])}` : ""}`,
    ];
  }

  /** @param {Canvas} canvas @param {Spec[]} layers */
  draw(canvas, layers) {
    [this.#canvas, this.#layers] = [canvas, layers.filter(({ rows, x }) => rows && x)];
    const { row } = this;
    const layer = row >= 0 && this.#layers.find(({ rows }) => rows.includes(row));
    const at = layer ? layer.rows.indexOf(row) : -1;
    const place = layer && pointPlaces(canvas, layer)[at];
    const { frame } = canvas.projection;
    const seen = place && isInside(frame, place);
    if (seen) ring(canvas, place, canvas.theme.colour("accent"));
    const named = seen && pointed.get(this.chart.stage)?.by === this;
    if (this.element.hidden === Boolean(named)) this.element.hidden = !named;
    if (!named) return;
    write(this.element, [this.#name(row), ...this.#values(layer, at)].join("\n"));
    const toLeft = place.x > (frame.left + frame.right) / 2;
    const above = place.y > (frame.top + frame.bottom) / 2;
    this.element.style.cssText = `left: ${place.x + (toLeft ? -12 : 12)}px; top: ${place.y + (above ? -8 : 8)}px;
      translate: ${toLeft ? -100 : 0}% ${above ? -100 : 0}%`;
  }
}
