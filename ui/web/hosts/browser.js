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
 * @param {import("./connection.js").Connection} connection @param {HTMLElement[]} more
 */
export function floatAbove({ stage: { root, drawer, banner }, notice }, ...more) {
  const floating = [drawer?.element ?? [], more, banner.notice, notice].flat();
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

/** Rejects unless the host has it. @param {string} address @param {RequestCache} [cache] */
export async function fetched(address, cache) {
  const reply = await fetch(address, { cache });
  if (!reply.ok) throw new Error(`${address}: HTTP ${reply.status}`);
  return reply;
}

/** @param {string} src @returns {Promise<Plotter>} */
async function loadPlotly(src) {
  const page = /** @type {Spec} */ (window);
  page.Plotly = undefined; // Streamlit's own plotly has the same name.
  // A script with a lasting address is compiled off the main thread as it arrives, and stays so for a reload.
  await new Promise((onload, onerror) => document.head.append(h("script", { src, onload, onerror })));
  if (!page.Plotly) throw new Error(`${src} is not plotly.`);
  return page.Plotly;
}

/** Loads plotly.js once. A failure is never kept, here or in the browser's cache.
 * @param {string} address It names the version. */
export function plotlyFrom(address) {
  /** @type {Promise<Plotter> | null} */
  let loading = null;
  return () => {
    loading ??= loadPlotly(address)
      .catch(async () => {
        await (await fetched(address, "reload")).blob();
        return loadPlotly(address);
      })
      .catch((error) => {
        loading = null;
        throw error;
      });
    return loading;
  };
}
