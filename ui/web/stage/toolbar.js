// The top of the page: the masthead, and the row under it with the player and the buttons that act on the whole stage.

import { button, div, drawing, h, icon, iconButton, rebuild, write } from "../common/dom.js";
import { grouped } from "../common/format.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const VIEWS = [
  ["fit", "Fit", "The best fit and its results"],
  ["descent", "Descent", "The way to it, step by step"],
];

/** As in icon.svg. @type {Picture} */
const LOGO = [
  ["tile", "M8 0h16a8 8 0 018 8v16a8 8 0 01-8 8H8a8 8 0 01-8-8V8a8 8 0 018-8z"],
  ["bowl", "M27.5 11.5c1.9 4.1-1.7 9.5-8.1 12.4S6.4 25.6 4.5 21.5 6.2 12 12.6 9.1s13-1.7 14.9 2.4"],
  ["steps", "M25.5 6.5L23 21l-4.5-9.5-2.5 9-3-5.5-2 4"],
  ["end", "M10.5 19.3h0"],
];
/** @type {[string, string, Parameters<typeof icon>[0]][]} */
const WAYS = [
  ["data", "Your data", "table"],
  ["lessons", "Lessons", "book"],
  ["examples", "Examples", "curve"],
];

export function logo() {
  return drawing("fs-logo", "0 0 32 32", LOGO);
}

export function brand() {
  return h("h1", { class: "fs-brand" }, logo(), "Fitscape");
}

/** The buttons that open the galleries. @param {Stage} stage */
export function waysIn(stage) {
  const ways = WAYS.map(([name, label, picture]) =>
    button(label, () => stage.send({ type: "dialog", name }), { "aria-haspopup": "dialog" }, icon(picture)),
  );
  return h("nav", { class: "fs-ways", "aria-label": "Ways in" }, ...ways);
}

/** @param {HTMLElement} ways */
export function masthead(ways) {
  return h(
    "header",
    { class: "fs-masthead", tabindex: -1 },
    brand(),
    h("p", {}, "Fit a curve to data, and watch gradient descent find it."),
    ways,
  );
}

/** The switch between the views; play, step, scrub and speed; Undo, Help and Share. */
export class Toolbar {
  #count = h("span", { class: "fs-count" });

  /** @param {Stage} stage */
  constructor(stage) {
    const { clock, send } = stage;
    this.stage = stage;
    this.views = VIEWS.map(([value, name, title]) =>
      button(name, () => send({ type: "set", values: { "view.mode": value } }), { value, title }),
    );
    this.switch = h("div", { class: "fs-switch", role: "group", "aria-label": "View" }, ...this.views);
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
    this.player = div(
      "fs-player",
      this.play,
      this.scrub,
      this.#count,
      div(
        "fs-stepping",
        iconButton("restart", "Go to the start", () => clock.seek(0)),
        iconButton("back", "One step back", () => clock.stepBy(-1)),
        iconButton("forward", "One step forward", () => clock.stepBy(1)),
        speed,
      ),
    );
    const actions = div(
      "fs-actions",
      stage.live && this.undo,
      stage.live && this.redo,
      iconButton("help", "Help and terms", () => stage.help.showModal()),
      iconButton("present", "Presenter mode", () => stage.togglePresenting()),
      stage.drawer?.button,
      stage.exporting?.button,
      stage.live && this.share,
    );
    this.element = div("fs-transport", h("div", {}, this.switch), this.player, actions);
  }

  /** @param {Show} show */
  update(show) {
    const { root, live, clock } = this.stage;
    this.switch.hidden = !(live && show.modes);
    for (const each of this.views) each.ariaPressed = String(each.value === (show.mode ?? "descent"));
    this.undo.disabled = !show.canUndo;
    this.redo.disabled = !show.canRedo;
    root.classList.toggle("fs-embedded", Boolean(show.embedded));
    this.player.classList.toggle("fs-still", !show.runners.length);
    this.share.hidden = Boolean(show.embedded);
    this.scrub.max = String(clock.last);
    this.play.disabled = this.scrub.disabled = clock.last === 0;
    this.#count.style.width = `${8 + 2.1 * grouped(clock.last).length}ch`;
  }

  draw() {
    const { playing, step, last } = this.stage.clock;
    rebuild(this.play, playing, () => {
      this.play.title = this.play.ariaLabel = playing ? "Pause" : "Play";
      return [icon(playing ? "pause" : "play")];
    });
    this.player.classList.toggle("fs-paused", !playing && step < last);
    if (this.scrub.valueAsNumber !== step) this.scrub.value = String(step);
    write(this.#count, `Step ${grouped(step)} of ${grouped(last)}`);
  }
}
