// Controls for declared settings: see ui/show/controls.py.

import { h, icon } from "../common/dom.js";

/** @param {Control[]} controls @param {Send} send @param {boolean} tips Whether help waits behind a mark. */
export function controlsFor(controls, send, tips = false) {
  return controls.map((control) => {
    const { kind, label, help, refusal, bare } = control;
    const input = INPUTS[kind](control, send);
    const name = h("span", { class: bare && "fs-unseen" }, label);
    const grouped = kind === "several" || kind === "segments";
    const parts = kind === "toggle" ? [input, name] : [name, input];
    return h(
      "div",
      { class: `fs-control fs-control-${kind}${control.inline ? " fs-inline" : ""}`, title: !tips && help },
      grouped ? h("div", { role: "group", "aria-label": label }, ...parts) : h("label", {}, ...parts),
      help && (tips ? !bare && tip(label, help) : h("small", {}, help)),
      refusal && h("p", { class: "fs-refusal", role: "alert" }, refusal),
    );
  });
}

/** Shows while the mark is pointed at or has the focus. @param {string} label @param {string} help */
function tip(label, help) {
  const named = { "aria-label": `Help for ${label}`, "aria-description": help };
  // Safari gives a button no focus when it is tapped.
  const mark = h("button", { type: "button", ...named, onclick: () => mark.focus() }, icon("help"));
  return h("div", { class: "fs-tip" }, mark, h("p", { role: "tooltip" }, help));
}

/** @param {Control} control @param {Send} send @returns {(value: unknown) => void} */
const setter =
  ({ field }, send) =>
  (value) =>
    send({ type: "set", values: { [field]: value } });

/** @param {Control} control @param {Send} send */
function textBox({ field, kind, value, blank }, send) {
  const size = kind === "text" ? 24 : 6;
  const input = h("input", {
    type: "text",
    size,
    name: field,
    value,
    placeholder: blank,
    spellcheck: "false",
  });
  input.onchange = () => send({ type: "typed", field, text: input.value });
  return input;
}

/** @type {Record<Control["kind"], (control: Control, send: Send) => HTMLElement>} */
const INPUTS = {
  text: textBox,
  number: textBox,
  whole(control, send) {
    const { field, value, low, high } = control;
    const input = h("input", { type: "number", name: field, value, min: low, max: high });
    input.onchange = () => send({ type: "typed", field, text: input.value });
    return input;
  },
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
      h(
        "button",
        {
          type: "button",
          name: `${control.field} ${key}`,
          "aria-pressed": String(key === control.value),
          onclick: () => setter(control, send)(key),
        },
        text,
      );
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
