// Controls for declared settings: see ui/show/controls.py.

import { button, drawing, h, icon } from "../common/dom.js";

/** @param {Control[]} controls @param {Send} send @param {boolean} tips Whether help waits behind a mark. */
export function controlsFor(controls, send, tips = false) {
  return controls.map((control) => {
    const { kind, label, help, refusal, bare } = control;
    const input = INPUTS[kind](control, send);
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
  return h("div", { class: "fs-tip" }, mark, h("p", { role: "tooltip" }, help));
}

/** @param {Control} control @param {Send} send @returns {(value: unknown) => void} */
const setter =
  ({ field }, send) =>
  (value) =>
    send({ type: "set", values: { [field]: value } });

/** @param {Control} control @param {Send} send */
function typedBox({ field, kind, value, blank, low, high }, send) {
  const text = { type: "text", size: kind === "text" ? 24 : 6, placeholder: blank, spellcheck: "false" };
  const input = h("input", {
    name: field,
    value,
    ...(kind === "whole" ? { type: "number", min: low, max: high } : text),
  });
  input.onchange = () => send({ type: "typed", field, text: input.value });
  return input;
}

/** @type {Record<Control["kind"], (control: Control, send: Send) => HTMLElement>} */
const INPUTS = {
  text: typedBox,
  number: typedBox,
  whole: typedBox,
  toggle(control, send) {
    const { field, value, spoken } = control;
    const box = h("input", { type: "checkbox", name: field, checked: Boolean(value), "aria-label": spoken });
    box.onchange = () => setter(control, send)(box.checked);
    return box;
  },
  choice(control, send) {
    const { field, value, choices, blank } = control;
    const options = choices.map(([key, text]) => h("option", { selected: key === value }, text));
    const none =
      !choices.some(([key]) => key === value) && h("option", { selected: true, hidden: true }, blank);
    const select = h("select", { name: field }, ...options, none);
    select.onchange = () => setter(control, send)(choices[select.selectedIndex][0]);
    return select;
  },
  segments(control, send) {
    const segment = (/** @type {Control["choices"][0]} */ [key, text]) =>
      button(text, () => setter(control, send)(key), {
        name: `${control.field} ${key}`,
        "aria-pressed": String(key === control.value),
      });
    return h("div", { class: "fs-segments" }, ...control.choices.map(segment));
  },
  several(control, send) {
    const { field, value, choices } = control;
    const boxes = choices.map(([key]) =>
      h("input", {
        type: "checkbox",
        name: `${field} ${key}`,
        checked: Array.isArray(value) && value.includes(key),
      }),
    );
    const onchange = () =>
      setter(control, send)(choices.filter((_, at) => boxes[at].checked).map(([key]) => key));
    const labels = choices.map(([, text], at) => h("label", {}, boxes[at], text));
    return h("div", { class: "fs-several", onchange }, ...labels);
  },
};

/** A thing to choose, with a small picture in the box of ui/show/thumbnails.py. @param {Spec} card @param {Send} send */
export function cardFor({ label, gesture, help, picture = [], chosen, badge, finished }, send) {
  // The label alone names it. A screen reader has the rest as its description.
  const aside = { "aria-hidden": "true" };
  return h(
    "button",
    {
      class: "fs-choice",
      name: label,
      "aria-description": [badge, finished && "Finished", help].filter(Boolean).join(". "),
      "aria-current": chosen && "true",
      onclick: () => send(gesture),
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
