// Controls for declared settings: see ui/show/controls.py.

import { h } from "../common/dom.js";

/** @param {Control[]} controls @param {Send} send */
export function controlsFor(controls, send) {
  return controls.map((control) => {
    const input = inputFor(control, send);
    const parts = control.kind === "toggle" ? [input, control.label] : [control.label, input];
    return h(
      "div",
      { class: "fs-control", title: control.help },
      h("label", {}, ...parts),
      h("small", {}, control.help),
    );
  });
}

/** @param {Control} control @param {Send} send */
function inputFor({ field, kind, value, choices }, send) {
  /** @param {unknown} chosen */
  const set = (chosen) => send({ type: "set", values: { [field]: chosen } });
  if (kind === "toggle") {
    const box = h("input", { type: "checkbox", name: field, checked: Boolean(value) });
    box.onchange = () => set(box.checked);
    return box;
  }
  if (kind === "choice") {
    const options = choices.map(([key, text]) => h("option", { selected: key === value }, text));
    const select = h("select", { name: field }, ...options);
    select.onchange = () => set(choices[select.selectedIndex][0]);
    return select;
  }
  const input = h("input", { type: "text", inputmode: "decimal", size: 6, name: field, value: value ?? "" });
  input.onchange = () => send({ type: "typed", field, text: input.value });
  return input;
}
