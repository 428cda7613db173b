// Loads plotly.js once.

import { h } from "../common/dom.js";

/** @param {string} address @param {RequestCache} cache @returns {Promise<Plotter>} */
async function load(address, cache) {
  const reply = await fetch(address, { cache });
  if (!reply.ok) throw new Error(reply.statusText);
  const page = /** @type {Spec} */ (window);
  page.Plotly = undefined; // Streamlit's own plotly has the same name.
  const src = URL.createObjectURL(await reply.blob());
  await new Promise((onload, onerror) => document.head.append(h("script", { src, onload, onerror })));
  URL.revokeObjectURL(src);
  if (!page.Plotly) throw new Error("That was not plotly.");
  return page.Plotly;
}

/** A failure is never kept, here or in the browser's cache. @param {string} address It names the version. */
export function plotlyFrom(address) {
  /** @type {Promise<Plotter> | null} */
  let loading = null;
  return () => {
    loading ??= load(address, "force-cache")
      .catch(() => load(address, "reload"))
      .catch(() => {
        loading = null;
        throw new Error("The files for this chart did not load. It will try again at the next change.");
      });
    return loading;
  };
}
