// The sidebar's controls, drawn by the stage where Streamlit's sidebar is not at hand: on the static site, in
// presenter mode, in an embed and on a phone.

import { arrange, base64, button, h, iconButton, rebuild } from "../common/dom.js";
import { controlsFor } from "./controls.js";
import { thumbnail } from "./curves.js";

export class Drawer {
  #body = h("div", { class: "fs-drawer-items" });
  /** Each item's element by its place in the description, so that a reply disturbs no other. @type {Map<string, HTMLElement>} */
  #made = new Map();
  /** Where the host has a limit of its own to state. */
  mostTableBytes = 0;
  /** @type {Send} */
  #send = (gesture) => this.stage.send({ ...gesture, boxed: true });

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.button = button("Controls", () => this.toggle(), {
      class: "fs-drawer-button",
      "aria-expanded": "false",
    });
    const close = iconButton("close", "Close the controls", () => this.toggle(false));
    const header = h("header", {}, h("h1", {}, "Fitscape"), close);
    this.element = h(
      "aside",
      { class: "fs-drawer", "aria-label": "Controls", hidden: true },
      header,
      this.#body,
    );
  }

  get open() {
    return !this.element.hidden;
  }

  /** @param {boolean} open */
  toggle(open = !this.open) {
    if (open === this.open) return;
    if (this.element.contains(document.activeElement)) this.button.focus();
    this.element.hidden = !open;
    this.button.ariaExpanded = String(open);
    this.stage.root.classList.toggle("fs-with-drawer", open);
    // On a phone it would cover a chart that a lesson's text has pushed down.
    const charts = this.stage.views.map(({ element }) => element);
    const [highest] = charts.toSorted((one, other) => one.offsetTop - other.offsetTop);
    if (open && highest?.getBoundingClientRect().top > 0) highest.scrollIntoView({ block: "nearest" });
    this.stage.send({ type: "drawer", open });
  }

  /** A new session does not know that it is open. */
  resume() {
    if (this.open) this.stage.send({ type: "drawer", open: true });
  }

  /** @param {Show} show */
  update({ sidebar }) {
    if (!sidebar || !this.open) return;
    const before = this.#made;
    this.#made = new Map();
    this.#fill(this.#body, sidebar, "", before);
  }

  /** @param {HTMLElement} parent @param {Spec[]} items @param {string} path @param {Map<string, HTMLElement>} before */
  #fill(parent, items, path, before) {
    const elements = items.map((item, at) => {
      const key = `${path}/${item.type} ${item.field ?? (item.label || at)}`;
      const element = before.get(key) ?? (item.items ? holder(item) : h("div"));
      this.#made.set(key, element);
      if (item.items)
        this.#fill(/** @type {HTMLElement} */ (element.lastElementChild), item.items, key, before);
      // A refused choice leaves the description as it was, and has to be taken back all the same.
      else if (this.stage.idle || !element.firstChild)
        rebuild(element, [item, item.refusal && this.stage.show.take], () => this.#leaf(item, element));
      return element;
    });
    arrange(parent, elements);
  }

  /** @param {Spec} item @param {HTMLElement} element */
  #leaf(item, element) {
    const { stage } = this;
    /** @param {Gesture} gesture @param {Send} send */
    const use = (gesture, send = this.#send) => {
      send(gesture);
      element.closest("details.fs-drawer-menu")?.removeAttribute("open");
    };
    const refusal = item.refusal && h("p", { class: "fs-refusal", role: "alert" }, item.refusal);
    switch (item.type) {
      case "control":
        return controlsFor([/** @type {Control} */ (item)], this.#send);
      case "button": {
        const pressed = button(item.label, () => use(item.gesture, stage.send), { title: item.help });
        if (item.path) pressed.prepend(thumbnail(item.path));
        return [pressed, item.help && h("small", {}, item.help)];
      }
      case "upload": {
        const input = h("input", { type: "file", class: "fs-unseen" });
        const [most, tooLarge] = [this.mostTableBytes, h("p", { class: "fs-refusal", role: "alert" })];
        const limit = `Tables of up to ${most / 1e6} MB`;
        input.onchange = async () => {
          const [file] = input.files ?? [];
          const refused = most && file?.size > most && !/\.fitscape$/i.test(file.name);
          const size = Math.ceil(file?.size / 1e6);
          tooLarge.textContent = refused
            ? `${file.name} was not opened. It has ${size} MB. ${limit} are read here.`
            : "";
          if (file && !refused) use({ type: "file", name: file.name, data: await base64(file) });
          input.value = "";
        };
        return [
          h("label", { class: "fs-upload" }, input, item.label),
          most > 0 && h("p", { class: "fs-limit" }, limit),
          tooLarge,
          refusal,
        ];
      }
      case "paste": {
        const box = h("textarea", { rows: 6, "aria-label": item.label, placeholder: item.label });
        return [
          box,
          button("Use this table", () => use({ type: "paste", text: box.value }), { class: "fs-primary" }),
        ];
      }
      default:
        return [h("p", { class: "fs-muted" }, item.text)];
    }
  }
}

/** Its last child takes its items. @param {Spec} item */
function holder({ type, label, open }) {
  const items = h("div", { class: "fs-drawer-items" });
  if (type === "row") return h("div", { class: "fs-drawer-row" }, items);
  if (type === "section") return h("section", {}, h("h2", {}, label), items);
  /** @type {Record<string, string>} */
  const folds = { fold: "fs-drawer-fold", tiles: "fs-drawer-fold fs-drawer-tiles" };
  const kind = folds[type] ?? "fs-drawer-menu";
  return h("details", { class: kind, open }, h("summary", {}, label), items);
}
