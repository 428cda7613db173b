// The keys that work anywhere on the page, except where they already mean something.

/** @param {import("./stage.js").Stage} stage @param {KeyboardEvent} event */
export function onKey(stage, event) {
  const { clock, root } = stage;
  const target = /** @type {HTMLElement} */ (event.target);
  if (
    target.closest("input[type=text], input[type=number], input:not([type]), textarea, dialog, [role=grid]")
  )
    return;
  const key = event.key.toLowerCase();
  /** @type {Record<string, () => void>} */
  let actions = {};
  if (event.ctrlKey || event.metaKey) {
    const redo = () => stage.send({ type: "redo" });
    actions = { z: event.shiftKey ? redo : () => stage.send({ type: "undo" }), y: redo };
  } else if (key === "escape") {
    for (const menu of root.querySelectorAll("details")) menu.open = false;
    if (stage.presenting) stage.togglePresenting();
  } else if (
    !event.altKey &&
    (root.contains(target) || target.contains(root)) &&
    !target.closest("input, select, [tabindex='0']:not(.fs-area, [data-testid=stMain])")
  ) {
    actions = {
      arrowleft: () => clock.seek(Math.ceil(clock.time) - 1),
      arrowright: () => clock.seek(clock.step + 1),
      home: () => clock.seek(0),
      end: () => clock.seek(clock.last),
      ...(target.closest("button, summary") ? {} : { " ": () => clock.toggle() }),
    };
  }
  if (!Object.hasOwn(actions, key)) return;
  event.preventDefault();
  actions[key]();
}
