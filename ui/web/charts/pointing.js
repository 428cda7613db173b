// Pointing at a point names its row, and lights that row in every chart.

import { distance, placesOf } from "./pixels.js";

export class Pointing {
  #labelled = false;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  /** Whether the row that is pointed at is in this chart. A curve through it must then not take its hover label. */
  get here() {
    return this.row >= 0 && this.chart.stage.pointed.chart === this.chart.spec.id;
  }

  get row() {
    return this.chart.stage.pointed.row;
  }

  get #traces() {
    return this.chart.plot.traces.filter(({ meta, visible }) => meta.rows && !visible);
  }

  /** @param {Place} at @param {number} reach */
  rowAt(at, reach) {
    const { projection } = this.chart;
    let [found, nearest] = [-1, reach];
    for (const trace of this.#traces)
      for (const [index, place] of projection ? placesOf(projection, trace).entries() : [])
        if (distance(place, at) <= nearest) [found, nearest] = [trace.meta.rows[index], distance(place, at)];
    return found;
  }

  /** @param {number} row */
  point(row) {
    if (row === this.row) return;
    Object.assign(this.chart.stage.pointed, { row, chart: this.chart.spec.id });
    this.chart.stage.redraw();
  }

  /** Goes on to the next row, or back. @param {number} way */
  advance(way) {
    const rows = this.#traces.flatMap(({ meta }) => [...meta.rows]).sort((a, b) => a - b);
    const row = rows.at((Math.max(rows.indexOf(this.row), -Math.max(way, 0)) + way) % rows.length) ?? -1;
    this.point(row);
    const trace = this.#traces.find(({ meta }) => meta.rows.includes(row));
    const fate = trace?.legendgroup === "out" ? ", left out" : "";
    if (trace) this.chart.stage.announce(`Row ${trace.customdata[trace.meta.rows.indexOf(row)]}${fate}`);
  }

  /** Has plotly show its hover label on the row, or take it away. */
  label() {
    const { plotly, element, traces } = this.chart.plot;
    if (!plotly || !element.on || this.chart.is3D) return;
    const curveNumber = this.here ? traces.findIndex(({ meta }) => meta.rows?.includes(this.row)) : -1;
    const pointNumber = traces[curveNumber]?.meta.rows.indexOf(this.row);
    if (curveNumber >= 0) plotly.Fx.hover(element, [{ curveNumber, pointNumber }]);
    else if (this.#labelled) plotly.Fx.unhover(element);
    this.#labelled = curveNumber >= 0;
  }
}
