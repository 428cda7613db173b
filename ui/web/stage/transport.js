// Play, step, scrub and speed, and the buttons that act on the whole stage.

import { button, h, icon, iconButton, rebuild, write } from "../common/dom.js";
import { grouped } from "../common/format.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];

export class Transport {
  #count = h("span", { class: "fs-count" });
  /** Room for the switch between the views, and for other parts' buttons before Share. */
  switchSlot = h("div", { class: "fs-slot" });
  actionSlot = h("div", { class: "fs-slot" });

  /** @param {Stage} stage */
  constructor(stage) {
    const { clock, send } = stage;
    this.clock = clock;
    this.root = stage.root;
    this.play = h("button", { class: "fs-play", onclick: () => clock.toggle() });
    this.scrub = h("input", { type: "range", min: 0, "aria-label": "Step on show" });
    this.scrub.oninput = () => clock.seek(this.scrub.valueAsNumber);
    const speed = h(
      "select",
      { "aria-label": "Speed", title: "Speed" },
      ...SPEEDS.map((times) => h("option", { selected: times === 1 }, `${times}×`)),
    );
    speed.onchange = () => {
      clock.speed = SPEEDS[speed.selectedIndex];
    };
    this.undo = iconButton("undo", "Undo", () => send({ type: "undo" }));
    this.redo = iconButton("redo", "Redo", () => send({ type: "redo" }));
    // With a lesson in the making, that is what there is to share.
    const share = () =>
      stage.banner.editor.begun ? stage.banner.editor.sending.ask(false) : stage.sharing?.open();
    this.share = button("Share", share, { class: "fs-primary" });
    this.player = h(
      "div",
      { class: "fs-player" },
      this.play,
      this.scrub,
      this.#count,
      h(
        "div",
        { class: "fs-stepping" },
        iconButton("restart", "Go to the start", () => clock.seek(0)),
        iconButton("back", "One step back", () => clock.stepBy(-1)),
        iconButton("forward", "One step forward", () => clock.stepBy(1)),
        speed,
      ),
    );
    const actions = h(
      "div",
      { class: "fs-actions" },
      stage.live && this.undo,
      stage.live && this.redo,
      iconButton("help", "Help and terms", () => stage.help.showModal()),
      iconButton("present", "Presenter mode", () => stage.togglePresenting()),
      this.actionSlot,
      stage.live && this.share,
    );
    this.element = h("div", { class: "fs-transport" }, this.switchSlot, this.player, actions);
  }

  /** @param {Show} show */
  update(show) {
    this.undo.disabled = !show.canUndo;
    this.redo.disabled = !show.canRedo;
    this.root.classList.toggle("fs-embedded", Boolean(show.embedded));
    this.player.classList.toggle("fs-still", !show.runners.length);
    this.share.hidden = Boolean(show.embedded);
    this.scrub.max = String(this.clock.last);
    this.play.disabled = this.scrub.disabled = this.clock.last === 0;
    this.#count.style.width = `${8 + 2.1 * grouped(this.clock.last).length}ch`;
  }

  draw() {
    const { playing, step, last } = this.clock;
    rebuild(this.play, playing, () => {
      this.play.title = this.play.ariaLabel = playing ? "Pause" : "Play";
      return [icon(playing ? "pause" : "play")];
    });
    this.player.classList.toggle("fs-paused", !playing && step < last);
    if (this.scrub.valueAsNumber !== step) this.scrub.value = String(step);
    write(this.#count, `Step ${grouped(step)} of ${grouped(last)}`);
  }
}
