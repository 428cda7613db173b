// Typeset formulas, built from the trees that ui/show/typeset.py makes. No text is ever read as markup.

const NAMESPACE = "http://www.w3.org/1998/Math/MathML";

/** @param {MathTree} tree @returns {Element} */
function build([tag, ...parts]) {
  const element = document.createElementNS(NAMESPACE, tag);
  element.append(...parts.map((part) => (typeof part === "string" ? part : build(part))));
  return element;
}

/** @param {MathTree} tree */
export function typeset(tree) {
  const math = build(["math", tree]);
  math.setAttribute("displaystyle", "true");
  return math;
}
