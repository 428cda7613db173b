// Says so when Python cannot be reached.

import { h, write } from "../common/dom.js";

const KEPT = "Your edits are kept, and take effect as soon as it is back.";

export class Offline {
  element = h("p", { class: "fs-offline", role: "status", "data-testid": "offline" });
  #state = { connected: true, overdue: false, restoring: false };

  /** @param {boolean} connected */
  set connected(connected) {
    this.#show({ connected });
  }

  /** @param {boolean} overdue */
  set overdue(overdue) {
    this.#show({ overdue });
  }

  /** @param {boolean} restoring */
  set restoring(restoring) {
    this.#show({ restoring });
  }

  /** @param {Spec} change */
  #show(change) {
    const { connected, overdue, restoring } = Object.assign(this.#state, change);
    let words = "";
    if (!connected) words = `Offline: the connection is lost. ${KEPT}`;
    else if (restoring) words = "Bringing your work back…";
    else if (overdue) words = "No answer yet. Your edits are kept, and take effect in order.";
    this.element.hidden = !words;
    write(this.element, words);
  }
}
