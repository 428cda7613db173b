// The style sheet's colours and sizes, for the canvas and for plotly, which cannot read them for themselves.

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

  /** A copy of a figure's traces with "$name" colours looked up. @param {Spec} part @returns {Spec} */
  paint(part) {
    const painted = Array.isArray(part) ? [...part] : { ...part };
    for (const [key, value] of Object.entries(part)) {
      const into = /** @type {Spec} */ (painted);
      if (typeof value === "string" && value[0] === "$") into[key] = this.colour(value.slice(1));
      else if (key === "width" || (key === "size" && "symbol" in part)) into[key] = value * this.scale;
      else if (value && typeof value === "object" && !ArrayBuffer.isView(value))
        into[key] = this.paint(value);
    }
    return painted;
  }

  /** The same look, as a plotly template. */
  get template() {
    const { scale } = this;
    const solid = {
      zeroline: false,
      exponentformat: "e",
      minexponent: 6,
      title: { standoff: 6 * scale, font: { size: 13 * scale, color: this.colour("ink") } },
      gridcolor: this.colour("line"),
      showspikes: false,
      nticks: 5,
      tickfont: { size: 10.5 * scale },
    };
    return {
      layout: {
        font: { family: this.family, size: 12 * scale, color: this.colour("muted") },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        showlegend: false,
        hovermode: false,
        scene: { xaxis: solid, yaxis: solid, zaxis: solid, hovermode: false },
      },
    };
  }
}
