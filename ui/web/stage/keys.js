// The keys that work anywhere on the page, except where they already mean something.

/** @typedef {Record<string, () => void>} Actions */

const TEXT_BOXES =
  "input[type=text], input[type=number], input:not([type]), textarea, [contenteditable], [role=grid]";
const OWN_KEYS = "input, select, [tabindex='0']:not(.fs-area, [data-testid=stMain])";

/** @param {Stage} stage @param {KeyboardEvent} event */
export function onKey(stage, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest("dialog")) return;
  const actions = event.ctrlKey || event.metaKey ? undoKeys(stage, event, target) : plainKeys(stage, target);
  const key = event.key?.toLowerCase();
  if (event.altKey || !Object.hasOwn(actions, key)) return;
  event.preventDefault();
  // Firefox presses a focused button when Space comes up, whatever became of its going down.
  if (key === " ") target.addEventListener("keyup", (up) => up.preventDefault(), { once: true });
  actions[key]();
}

/** A box that is being typed in undoes its own text. Once that is entered it is part of the scene.
 * @param {Stage} stage @param {KeyboardEvent} event @param {HTMLElement} target @returns {Actions} */
function undoKeys(stage, event, target) {
  const entered = target.matches(":is(.fs-points, .fs-step-size, .fs-sliders, .fs-hand) :not([data-typing])");
  if (target.closest(TEXT_BOXES) && !entered) return {};
  const redo = () => stage.send({ type: "redo" });
  return { z: event.shiftKey ? redo : () => stage.send({ type: "undo" }), y: redo };
}

/** @param {Stage} stage @param {HTMLElement} target @returns {Actions} */
function plainKeys(stage, target) {
  const { clock, root, presenting } = stage;
  const ours = root.contains(target) || target.contains(root);
  const remote = ours && !target.closest("textarea") ? lessonKeys(stage) : {};
  if (target.closest(TEXT_BOXES)) {
    // No number holds a space, and a presenter who has entered one is done with its box.
    const done = presenting && target.matches(":is(.fs-step-size, .fs-hand) :not([data-typing])");
    if (!done) return remote;
  }
  const rewind = { home: () => clock.seek(0), end: () => clock.seek(clock.last) };
  const pause = { " ": () => clock.toggle() };
  const step = { arrowleft: () => clock.stepBy(-1), arrowright: () => clock.stepBy(1) };
  const free = ours && !target.closest(OWN_KEYS);
  const playable = stage.show.runners.length > 0;
  return {
    escape: () => presenting && stage.togglePresenting(),
    ...remote,
    ...(playable && free ? step : {}),
    ...(playable && (free || presenting) ? rewind : {}),
    // Before a class, Space must not press again whatever was last clicked. Enter still does.
    ...(presenting || (playable && free && !target.closest("button, summary")) ? pause : {}),
  };
}

/** What a presentation remote sends. @param {Stage} stage @returns {Actions} */
function lessonKeys(stage) {
  const { lesson } = stage.show;
  if (!lesson) return {};
  /** @param {number} beat */
  const go = (beat) => beat >= 0 && beat < lesson.beats && stage.send({ type: "beat", beat });
  return {
    pageup: () => go(lesson.beat - 1),
    // A question is played out before the lesson moves on.
    pagedown: () => (stage.beat.asking ? stage.beat.reveal() : go(lesson.beat + 1)),
  };
}
