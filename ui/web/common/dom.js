// Building elements. Text only ever goes in as text, never as markup.

import { fingerprint } from "./wire.js";

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Spec} attributes Those that start with "on" are listeners.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...withoutBlanks(children));
  return element;
}

/** @param {string} classes @param {...Child} children */
export const div = (classes, ...children) => h("div", { class: classes }, ...children);

/** A named part of the page. @param {string} classes @param {string} label @param {string} testId @param {number} [tabindex] */
export const region = (classes, label, testId, tabindex) =>
  h("section", { class: classes, "aria-label": label, "data-testid": testId, tabindex });

/** @param {Child[]} children */
function withoutBlanks(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** @type {WeakMap<Element, string>} */
const built = new WeakMap();

/**
 * Rebuilds an element's children only when `source` has changed. Focus returns to the same `name`.
 * @param {HTMLElement} element @param {unknown} source @param {() => Child[]} build
 */
export function rebuild(element, source, build) {
  const key = fingerprint([source]);
  if (built.get(element) === key) return;
  built.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  element.replaceChildren(...withoutBlanks(build()));
  if (focused)
    /** @type {HTMLElement | null} */ (element.querySelector(`[name="${CSS.escape(focused)}"]`))?.focus({
      preventScroll: true,
    });
}

/** Puts exactly these children in place, without moving (and so unfocusing) those that already are.
 * @param {HTMLElement} parent @param {HTMLElement[]} children */
export function arrange(parent, children) {
  for (const child of [...parent.children])
    if (!children.includes(/** @type {HTMLElement} */ (child))) child.remove();
  children.forEach((child, at) => {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  });
}

/** Changes the text node in place, which is cheap enough for every frame. @param {HTMLElement} element @param {string} text */
export function write(element, text) {
  if (!element.firstChild) element.append(text);
  else if (element.firstChild.nodeValue !== text) element.firstChild.nodeValue = text;
}

/** Keeps an element's height for as long as `held`. @param {HTMLElement} element @param {boolean} held */
export function holdHeight(element, held) {
  element.style.height = held ? element.style.height || `${element.offsetHeight}px` : "";
}

const ICONS = {
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  restart: "M6 5v14M19 6l-9 6 9 6z",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
  present: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  help: "M9 9a3 3 0 114.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.1",
  options: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  tick: "M5 13l4.5 4.5L19 7",
  sidebar: "M4 5h16v14H4zM10 5v14",
  table: "M4 5h16v14H4zM4 10h16M10 5v14",
  book: "M12 7C10 5 6 5 3 5.5v13c3-.5 7-.5 9 1.5 2-2 6-2 9-1.5v-13C18 5 14 5 12 7v13",
  curve: "M4 4v16h16M8 16c2-7 5-9 12-9",
};

/** @param {string} classes @param {string} viewBox @param {Picture} paths */
export function drawing(classes, viewBox, paths) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", classes);
  for (const [own, outline] of paths) {
    const path = svg.appendChild(document.createElementNS(namespace, "path"));
    path.setAttribute("class", own);
    path.setAttribute("d", outline);
    const colour = own.match(/(group[0-6]|runner[0-5])$/)?.[0];
    if (colour) path.style.stroke = `var(--fs-${colour})`;
  }
  return svg;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return drawing(`fs-icon fs-icon-${name}`, "0 0 24 24", [["", ICONS[name]]]);
}

/** For a button that removes or adds: the rest of a double click would act on whatever took its place.
 * @param {() => void} act @returns {(event?: UIEvent) => void} */
export function once(act) {
  return (event) => (event?.detail ?? 0) < 2 && act();
}

/** @param {string} label @param {() => void} onclick @param {Spec} more @param {Child} [picture] */
export function button(label, onclick, more = {}, picture) {
  return h("button", { name: label, onclick, ...more }, picture, label);
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  const attributes = { class: "fs-plain", name: label, title: label, "aria-label": label };
  return button("", onclick, attributes, icon(name));
}

/** @param {string} title @param {HTMLElement} body */
export function dialog(title, body, classes = "") {
  const close = iconButton("close", "Close", () => element.close());
  const header = h("header", {}, h("h2", {}, title), close);
  const element = h("dialog", { class: classes, "aria-label": title }, header, body);
  // A press on the backdrop closes it. One on its scrollbar has the same target, but is inside its box.
  element.addEventListener("mousedown", ({ target, clientX: x, clientY: y }) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    if (target === element && (x < left || x > right || y < top || y > bottom)) element.close();
  });
  // When the focused button goes, the key lands on the page, where Streamlit takes it for itself.
  addEventListener(
    "keydown",
    ({ key, target }) => key === "Escape" && target === document.body && element.close(),
  );
  return element;
}

/** A file as a message holds it. @param {Blob} blob @returns {Promise<string>} */
export function base64(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve, reject) => {
    reader.onerror = () => reject(reader.error);
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
  });
}
