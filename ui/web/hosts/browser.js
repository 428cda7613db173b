// What the stage needs of a browser, on either host.

import { h } from "../common/dom.js";

const OLDEST = "Chrome or Edge 120, Firefox 125, or Safari 17.2 (iOS 17.2)";

/** Tells a browser that is too old, in a way that needs nothing new. @param {HTMLElement} parent */
export function warnIfTooOld(parent) {
  // The last of the three to arrive in each browser came with all else that the stage uses.
  if ("canParse" in URL && "popover" in HTMLElement.prototype && CSS.supports("width", "1cap")) return;
  const words = `This browser is too old for Fitscape, which needs ${OLDEST}, or later.`;
  parent.prepend(h("p", { class: "fs-too-old", role: "alert" }, words));
}

/**
 * Lifts what floats over the stage into the top layer. Before Safari 18.4 the stage, as a container for queries,
 * also anchors its fixed children, which then land off the screen.
 * @param {import("../stage/stage.js").Stage} stage @param {HTMLElement[]} more
 */
export function floatAbove({ root, drawer, banner, offline }, ...more) {
  const floating = [drawer?.element ?? [], more, banner.notice, offline.element].flat();
  const lift = () => {
    if (!root.isConnected) return;
    for (const element of floating) {
      element.popover = "manual";
      element.togglePopover?.(false);
      element.togglePopover?.(true);
    }
  };
  // A stage that fills the screen joins the top layer too, above all that is there.
  root.onfullscreenchange = lift;
  lift();
}
