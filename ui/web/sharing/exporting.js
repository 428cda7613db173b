// The Export dialog: see ui/exports/catalogue.py.

import { button, dialog, div, h, rebuild } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";
import { saveClip, savePicture } from "./capture.js";
import { Downloads, save } from "./downloads.js";
import { drawFigure, savePng } from "./figure.js";

/** @param {Stage} stage */
const figureOf = (stage) => drawFigure(stage, /** @type {FigureSpec} */ (stage.show.exports?.figure));

/** The exports that the browser draws. @type {Record<string, (stage: Stage, name: string) => Promise<void>>} */
const DRAWN = {
  svg: async (stage, name) => save(name, new Blob([(await figureOf(stage)).text], { type: "image/svg+xml" })),
  png: async (stage, name) => savePng(await figureOf(stage), name),
  picture: savePicture,
  clip: saveClip,
};

export class Exporting {
  button = button("Export", () => this.#open());
  #picture = h("div");
  #controls = div("fs-figure-controls");
  #fault = h("p", { class: "fs-refusal", role: "alert" });
  #preview = div("fs-preview", this.#picture, this.#fault, this.#controls);
  #openings = 0;
  #list = div("fs-group");
  #body = div("fs-exports", this.#preview, this.#list);
  #downloads;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#downloads = new Downloads(stage);
    this.element = dialog("Export", h("div", {}, this.#body, this.#downloads.status), "fs-anchored");
    this.element.onclose = () => stage.send({ type: "exports", open: false });
  }

  #open() {
    this.#openings++;
    this.#body.hidden = true;
    this.#preview.hidden = this.stage.show.mode !== "fit";
    this.#downloads.say("");
    this.stage.send({ type: "exports", open: true });
    this.element.showModal();
  }

  /** @param {Show} show */
  update(show) {
    const { exports } = show;
    this.button.hidden = Boolean(show.embedded);
    this.#downloads.update(show);
    if (!this.element.open || !this.stage.idle) return;
    if (!exports) return void (show.fault || this.#open()); // The server has restarted.
    const { figure, controls, offered } = exports;
    [this.#body.hidden, this.#preview.hidden] = [false, !figure];
    rebuild(this.#picture, [figure, this.#openings], () => [figure && this.#previewOf(figure)]);
    // The boxes are made once for each opening, so that an answer does not wipe what is typed in the next.
    rebuild(this.#controls, [this.#openings, controls.length], () => controlsFor(controls, this.stage.send));
    const keys = offered.map(({ key }) => key);
    rebuild(this.#list, keys, () => this.#sections(offered));
  }

  /** @param {FigureSpec} figure */
  #previewOf(figure) {
    const image = h("img", { alt: `The figure: ${figure.title}`, width: 640, height: 520 });
    this.#fault.textContent = figure.fault;
    drawFigure(this.stage, figure).then(({ address, width, height, cramped }) => {
      Object.assign(image, { src: address, width, height });
      if (cramped && image.isConnected)
        this.#fault.textContent ||= "It is taller than asked, to hold its words.";
    }, console.warn);
    return image;
  }

  /** @param {OfferedExport[]} offered */
  #sections(offered) {
    if (!offered.length) return [h("p", {}, "There is nothing to export yet.")];
    /** @param {OfferedExport} offer */
    const item = ({ key, label, help }) => {
      const make = () => this.#make(key);
      return div("fs-export", button(label, make), h("small", {}, help));
    };
    return [...new Set(offered.map(({ group }) => group))].map((title) =>
      h("section", {}, h("h3", {}, title), ...offered.filter(({ group }) => group === title).map(item)),
    );
  }

  /** @param {string} key */
  async #make(key) {
    const { stage } = this;
    if (!DRAWN[key]) return this.#downloads.ask(key, stage.pausedStep);
    const opening = this.#openings;
    if (!stage.idle) await stage.answered(); // An edit, such as a new title, is on its way.
    const name = stage.show.exports?.offered.find((each) => each.key === key)?.name;
    if (!name || !this.element.open || opening !== this.#openings) return;
    if (key === "clip") this.element.close();
    try {
      await DRAWN[key](stage, name);
      this.#downloads.say(`Saved ${name}.`);
    } catch (error) {
      console.warn(error);
      this.#open();
      this.#downloads.say("This browser could not make that file.");
    }
  }
}
