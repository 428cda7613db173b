// An equation whose lines break between its terms, and not within one.

import { h, write } from "../common/dom.js";

/** It keeps the elements that it can, since a run rewrites it many times a second.
 * @param {HTMLElement} element @param {string} equation */
export function writeTerms(element, equation) {
  const terms = equation.split(/ (?=[+−] )/);
  if (element.childElementCount !== terms.length)
    element.replaceChildren(...terms.flatMap(() => [" ", h("span", { class: "fs-term" })]).slice(1));
  for (const [at, term] of terms.entries()) write(/** @type {HTMLElement} */ (element.children[at]), term);
  return element;
}
