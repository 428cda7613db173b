// The style sheet's colours and sizes, for plotly, which cannot read them for itself.

export class Theme {
  /** @type {Map<string, string>} */
  #colours = new Map();
  /** Changes whenever anything here does. */
  key = "";
  /** How much larger than usual text and lines are. */
  scale = 1;
  family = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /** @returns {boolean} Whether the page's look has changed. */
  refresh() {
    const around = getComputedStyle(this.root.parentElement ?? this.root).color;
    const mode = Number(around.match(/[\d.]+/g)?.[1]) > 128 ? "dark" : "light"; // Light text means a dark page.
    if (this.root.dataset.theme !== mode) this.root.dataset.theme = mode;
    const style = getComputedStyle(this.root);
    const key = `${mode} ${style.fontSize}`;
    if (key === this.key) return false;
    this.key = key;
    this.scale = Number.parseFloat(style.fontSize) / 15;
    this.family = style.fontFamily;
    this.#colours.clear();
    return true;
  }

  /** @param {string} name */
  colour(name) {
    const colour =
      this.#colours.get(name) ?? getComputedStyle(this.root).getPropertyValue(`--fs-${name}`).trim();
    this.#colours.set(name, colour);
    return colour;
  }

  /** @param {number} index */
  runner(index) {
    return this.colour(`runner${index % 6}`);
  }

  /** @param {number} index */
  group(index) {
    return this.colour(`group${index % 7}`);
  }

  /** @param {number} size */
  font(size = 12.5, weight = 400) {
    return `${weight} ${size * this.scale}px ${this.family}`;
  }

  /** "$name" is a colour, "$name/0.2" that at an opacity, and "$focus" the colour of the runner in focus.
   * @param {string} token @param {number} focus */
  #named(token, focus) {
    const [name, opacity = "1"] = token.slice(1).split("/");
    const colour = name === "focus" ? this.runner(focus) : this.colour(name);
    if (colour[0] !== "#") return colour;
    return `rgba(${[1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16))},${opacity})`;
  }

  /** A copy of a part of a figure, with its colours looked up and its lines, symbols and text to scale.
   * @param {Spec} part @param {number} focus @returns {Spec} */
  paint(part, focus) {
    const painted = /** @type {Spec} */ (Array.isArray(part) ? [...part] : { ...part });
    if (typeof part[0] === "number" && typeof part[1] !== "string") return painted;
    for (const [key, value] of Object.entries(part)) {
      if (typeof value === "string" && value[0] === "$") painted[key] = this.#named(value, focus);
      else if (key === "width" || (key === "size" && !("start" in part))) painted[key] = value * this.scale;
      else if (value && typeof value === "object" && !ArrayBuffer.isView(value))
        painted[key] = this.paint(value, focus);
    }
    return painted;
  }
}
