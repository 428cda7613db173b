// The model, the loss, its gradient and the update rule, typeset.

import { h, rebuild } from "../common/dom.js";
import { typeset } from "../common/mathml.js";

export class Formulas {
  element = h("section", {
    class: "fs-formulas",
    "aria-label": "Formulas",
    "data-testid": "formulas",
    tabindex: 0,
  });

  /** @param {Pick<Show, "formulas">} holder The show, or a block of a tab. */
  update({ formulas }) {
    this.element.hidden = !formulas;
    rebuild(this.element, formulas, () =>
      (formulas ?? []).map(({ title, lines }) =>
        h("div", {}, h("small", {}, title), h("div", {}, ...lines.map(typeset))),
      ),
    );
  }
}

export const BLOCKS = { formulas: Formulas };
