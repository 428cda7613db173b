// A chart's legend: where it stands, and what it has switched off. plotly's own takes no keys, so the keyboard
// gets a box for each entry, which shows while it has the focus.

import { h, rebuild } from "../common/dom.js";

/** In a chart this wide, any legend has room in the line of the title. */
const WIDE = 760;
/** In pixels: a letter of the legend and of the title, an entry's sample, and the options button. */
const [LETTER, TITLE_LETTER, SAMPLE, OPTIONS] = [6, 7.5, 46, 34];

export class Legend {
  element = h("div", { class: "fs-row fs-legend", role: "group" });
  /** Whether the chart has its row to itself, as on a phone or in a tab, and so need not line up with others. */
  alone = false;
  /** Each entry's legend group and name. @type {string[][]} */
  #entries = [];

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  update() {
    const { spec, plot } = this.chart;
    const entries = (spec.layout.showlegend ? spec.traces : [])
      .filter(({ showlegend }) => showlegend)
      .sort((one, other) => one.legendrank - other.legendrank)
      .map(({ legendgroup, name }) => [legendgroup, unescaped(name)]);
    this.#entries = entries;
    this.element.hidden = !entries.length;
    this.element.ariaLabel = `Shown in ${spec.title}`;
    rebuild(this.element, entries, () => {
      plot.hidden.clear();
      return entries.map(([name, words]) => {
        const box = h("input", { type: "checkbox", name, checked: true, onchange: () => this.toggle(name) });
        return h("label", {}, box, words);
      });
    });
  }

  /** @param {string} group @returns {false} Which tells plotly to leave it at that. */
  toggle(group) {
    const { hidden } = this.chart.plot;
    if (!hidden.delete(group)) hidden.add(group);
    for (const box of this.element.querySelectorAll("input")) box.checked = !hidden.has(box.name);
    this.chart.stage.redraw();
    return false;
  }

  /** plotly's settings for a legend in the line of the title, if it has room there. @param {number} width */
  besideTitle(width) {
    const { open, switches, title } = this.chart.spec;
    if (!this.#entries.length || open || switches?.length) return null;
    const needed = this.#entries.reduce(
      (sum, [, words]) => sum + SAMPLE + LETTER * words.length,
      TITLE_LETTER * title.length + OPTIONS,
    );
    const fits = width > WIDE || (this.alone && width > needed);
    return fits ? { x: 1 - OPTIONS / width, xanchor: "right" } : null;
  }
}

/** Undoes `plain` of ui/show/figures/traces.py. @param {string} name */
const unescaped = (name) => name.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
