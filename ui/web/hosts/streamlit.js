// The entry points that Streamlit calls, again on each change of their data.

import { h } from "../common/dom.js";
import { decode } from "../common/wire.js";
import { Stage } from "../stage/stage.js";
import { Courier } from "./courier.js";
import { fetchKept, forgetOld, keep } from "./vault.js";

const courier = new Courier();
/** @type {Promise<Stage> | undefined} */
let started;
let lastWanted = "";
let beingKept = "";

/** @param {HTMLElement} element */
function load(element) {
  document.head.append(element);
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error("Fitscape's files did not load. Reload the page."));
  });
}

/** @param {HTMLElement} parent @param {Promise<Blob>} plotlyScript */
async function start(parent, plotlyScript) {
  await load(h("script", { src: URL.createObjectURL(await plotlyScript) }));
  const plotly = /** @type {Spec} */ (window).Plotly; // Taken at once: Streamlit's own plotly has the same name.
  forgetOld().catch(console.warn);
  const playing = new Stage(parent, plotly, courier);
  addEventListener("popstate", () =>
    playing.send({ type: "address", query: Object.fromEntries(new URLSearchParams(location.search)) }),
  );
  return playing;
}

/** @param {Component<Uint8Array>} component @param {Promise<Blob>} plotlyScript */
export function stage({ data, parentElement, setStateValue }, plotlyScript) {
  courier.post = (message) => setStateValue("gestures", message);
  started ??= start(parentElement, plotlyScript);
  started.then(
    (playing) => {
      if (playing.root.parentElement !== parentElement) parentElement.append(playing.root);
      const lesson = playing.show.lesson?.name;
      playing.receive(data);
      // On a phone the sidebar, where a lesson is picked, would go on covering it.
      if (playing.show.lesson && playing.show.lesson.name !== lesson && innerWidth < 768) {
        const open = "[data-testid=stSidebarCollapseButton] button[aria-expanded=true]";
        /** @type {HTMLElement | null} */ (document.querySelector(open))?.click();
      }
    },
    (error) => parentElement.replaceChildren(error.message),
  );
}

/**
 * Hands back the points kept from before a reload. It sits outside the stage's fragment, so its triggers
 * rerun the whole page, which is also the one way to interrupt long work.
 * @param {Component<{wanted: string}>} component
 */
export function vault({ data, setTriggerValue }) {
  courier.interrupt = () => setTriggerValue("nudge", true);
  if (data.wanted && data.wanted !== lastWanted) {
    fetchKept().then((points) => points && setTriggerValue("found", points), console.warn);
  }
  lastWanted = data.wanted;
}

/** @param {Component<Uint8Array>} component */
export function keeper({ data, setTriggerValue }) {
  const { digest, points } = decode(data);
  if (digest === beingKept) return;
  beingKept = digest;
  // A browser that refuses storage should not be sent the same rows again and again.
  keep(points)
    .catch(console.warn)
    .then(() => {
      beingKept = "";
      setTriggerValue("kept", digest);
    });
}
