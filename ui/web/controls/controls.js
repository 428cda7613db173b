// Controls for declared settings: see ui/show/controls.py.

import { button, div, drawing, h, icon } from "../common/dom.js";

/** @param {Control[]} controls @param {Send} send @param {boolean} tips Whether help waits behind a mark. */
export function controlsFor(controls, send, tips = false) {
  return controls.map((control) => {
    const { field, kind, label, help, refusal, bare } = control;
    const input = INPUTS[kind](control, (value) => send({ type: "set", values: { [field]: value } }), send);
    const name = h("span", { class: bare && "fs-unseen" }, label);
    const isGroup = kind === "several" || kind === "segments";
    const parts = kind === "toggle" ? [input, name] : [name, input];
    return h(
      "div",
      { class: `fs-control fs-control-${kind}${control.inline ? " fs-inline" : ""}`, title: !tips && help },
      isGroup ? h("div", { role: "group", "aria-label": label }, ...parts) : h("label", {}, ...parts),
      help && (tips ? !bare && tip(label, help) : h("small", {}, help)),
      refusal && h("p", { class: "fs-refusal", role: "alert" }, refusal),
    );
  });
}

/** Shows while the mark is pointed at or has the focus. @param {string} label @param {string} help */
function tip(label, help) {
  const named = { "aria-label": `Help for ${label}`, "aria-description": help };
  // Safari gives a button no focus when it is tapped.
  const mark = h("button", { ...named, onclick: () => mark.focus() }, icon("help"));
  return div("fs-tip", mark, h("p", { role: "tooltip" }, help));
}

/** @typedef {(control: Control, set: (value: unknown) => void, send: Send) => HTMLElement} Input */

/** @type {Input} */
function typedBox({ field, kind, value, blank, low, high }, _, send) {
  const text = { type: "text", size: kind === "text" ? 24 : 6, placeholder: blank, spellcheck: "false" };
  const attributes = kind === "whole" ? { type: "number", min: low, max: high } : text;
  const input = h("input", { name: field, value, ...attributes });
  input.onchange = () => send({ type: "typed", field, text: input.value });
  return input;
}

/** @type {Record<Control["kind"], Input>} */
const INPUTS = {
  text: typedBox,
  number: typedBox,
  whole: typedBox,
  toggle({ field, value, spoken }, set) {
    const box = h("input", { type: "checkbox", name: field, checked: Boolean(value), "aria-label": spoken });
    box.onchange = () => set(box.checked);
    return box;
  },
  choice({ field, value, choices, blank }, set) {
    const options = choices.map(([key, text]) => h("option", { selected: key === value }, text));
    const none =
      !choices.some(([key]) => key === value) && h("option", { selected: true, hidden: true }, blank);
    const select = h("select", { name: field }, ...options, none);
    select.onchange = () => set(choices[select.selectedIndex][0]);
    return select;
  },
  segments({ field, value, choices }, set) {
    const segments = choices.map(([key, text]) =>
      button(text, () => set(key), { name: `${field} ${key}`, "aria-pressed": String(key === value) }),
    );
    return div("fs-segments", ...segments);
  },
  several({ field, value, choices }, set) {
    const chosen = Array.isArray(value) ? value : [];
    const boxes = choices.map(([key]) =>
      h("input", { type: "checkbox", name: `${field} ${key}`, checked: chosen.includes(key) }),
    );
    const onchange = () => set(choices.filter((_, at) => boxes[at].checked).map(([key]) => key));
    const labels = choices.map(([, text], at) => h("label", {}, boxes[at], text));
    return h("div", { class: "fs-several", onchange }, ...labels);
  },
};

/** @param {Spec} spec @param {Send} send */
export function buttonFor({ label, gesture, help, primary, small, disabled }, send) {
  const classes = primary ? "fs-primary" : small && "fs-link";
  return button(label, () => send(gesture), { class: classes, title: help, disabled });
}

/** A thing to choose, with a picture from ui/show/thumbnails.py. In a dialog, pressing it closes that.
 * @param {Spec} card @param {Stage} stage */
export function cardFor({ label, gesture, help, picture = [], chosen, badge, finished }, stage) {
  const onclick = () => {
    if (gesture.type !== "dialog") stage.chooser?.close();
    stage.send(gesture);
  };
  // The label alone names it. A screen reader has the rest as its description.
  const aside = { "aria-hidden": "true" };
  return h(
    "button",
    {
      class: "fs-choice",
      name: label,
      "aria-description": [badge, finished && "Finished", help].filter(Boolean).join(". "),
      "aria-current": chosen && "true",
      onclick,
    },
    picture.length > 0 && drawing("fs-picture", "0 0 96 48", picture),
    finished && h("span", { class: "fs-finished", ...aside }, icon("tick"), "Finished"),
    h(
      "span",
      {},
      h("strong", {}, badge && h("span", { class: "fs-badge", ...aside }, badge), label),
      help && h("small", aside, help),
    ),
  );
}
