// The sidebar. The stage draws it, except on a wide Streamlit page, whose own sidebar it only shows or hides.

import { button, h, icon, iconButton } from "../common/dom.js";
import { BlockList } from "../stage/blocks.js";
import { brand } from "../stage/toolbar.js";

const WIDE = matchMedia("(min-width: 1001px)");

export class Drawer {
  /** Whether the host has a sidebar of its own, which it hides while the page has the class fs-no-sidebar. */
  #hosted = false;
  /** Whether the visitor wants it, in each setting in which they have said so. @type {Map<string, boolean>} */
  #wanted = new Map();
  /** It takes the ways in where the stage has no masthead. */
  #top = h("div");

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.items = new BlockList(stage);
    const toggle = () => this.toggle();
    this.button = button("Controls", toggle, { class: "fs-quiet fs-drawer-button" }, icon("sidebar"));
    const close = iconButton("close", "Close the controls", () => this.toggle(false));
    this.element = h(
      "aside",
      { class: "fs-drawer", "aria-label": "Controls", tabindex: -1, hidden: true },
      h("header", {}, brand(), close),
      this.#top,
      this.items.element,
    );
    this.element.onkeydown = ({ key }) => {
      if (key === "Escape" && !WIDE.matches) this.toggle(false);
    };
    WIDE.addEventListener("change", () => this.place());
  }

  get open() {
    return !this.element.hidden;
  }

  /** It stands open on a laptop. Anywhere else, and in a lesson, it waits to be asked for. */
  get #setting() {
    const { presenting, show } = this.stage;
    if (presenting || show.embedded || !WIDE.matches) return "little room";
    return show.lesson ? "lesson" : "laptop";
  }

  get #shown() {
    return this.#wanted.get(this.#setting) ?? this.#setting === "laptop";
  }

  useHostsSidebar() {
    this.#hosted = true;
  }

  /** @param {boolean} shown */
  toggle(shown = !this.#shown) {
    const within = this.element.contains(document.activeElement);
    this.#wanted.set(this.#setting, shown);
    this.place();
    if (!this.open) return within && this.button.focus();
    // On a phone it would cover a chart that a lesson's text has pushed down.
    const charts = this.stage.views.map(({ element }) => element);
    const [highest] = charts.toSorted((one, other) => one.offsetTop - other.offsetTop);
    if (highest?.getBoundingClientRect().top > 0) highest.scrollIntoView({ block: "nearest" });
    this.element.focus({ preventScroll: true });
  }

  /** Shows or hides it, as the setting asks. */
  place() {
    const [shown, { classList }] = [this.#shown, this.stage.root];
    const open = shown && !(this.#hosted && this.#setting !== "little room");
    const { presenting, show, ways, masthead } = this.stage;
    const home = presenting || show.embedded ? this.#top : masthead;
    if (ways.parentElement !== home) home?.append(ways);
    this.button.ariaExpanded = String(shown);
    classList.toggle("fs-with-sidebar", shown && !open);
    classList.toggle("fs-with-drawer", open);
    // A selector with :has() above the charts would restyle the page in every frame of playback.
    document.documentElement.classList.toggle("fs-no-sidebar", !shown || open);
    if (shown && !open) this.items.update([]); // The host's sidebar has taken over.
    if (open === this.open) return;
    this.element.hidden = !open;
    this.stage.send({ type: "drawer", open });
  }

  /** A new session does not know that it is open. */
  resume() {
    if (this.open) this.stage.send({ type: "drawer", open: true });
  }

  /** @param {Show} show */
  update({ sidebar }) {
    if (sidebar && this.open) this.items.update(sidebar);
  }
}
