// A pen that the charts' layers draw with as they do on a canvas, and that leaves SVG.

import { svg, widthOf } from "../charts/axes.js";

/** @param {number} value */
const short = (value) => Number(value.toFixed(2));

/** Word and Inkscape do not read rgba(). @param {"fill" | "stroke"} role @param {string} colour @param {number} alpha */
function paintOf(role, colour, alpha = 1) {
  const [, channels, own] = colour.match(/^rgba\((.*),([^,]*)\)$/) ?? [];
  const opacity = alpha * Number(own ?? 1);
  if (colour === "transparent") return { [role]: "none" };
  return {
    [role]: channels ? `rgb(${channels})` : colour,
    ...(opacity < 1 && { [`${role}-opacity`]: opacity }),
  };
}

export class SvgPen {
  element = svg("g", {});
  fillStyle = "black";
  strokeStyle = "black";
  lineWidth = 1;
  lineJoin = "round";
  globalAlpha = 1;
  globalCompositeOperation = "source-over";
  font = "";
  textAlign = "left";
  textBaseline = "alphabetic";
  /** @type {number[]} */
  #dash = [];
  #path = "";
  /** Where strokes go: `element`, or a group that has been moved within it. */
  #group = this.element;
  /** @type {SVGElement[]} */
  #saved = [];

  /** As the type that layers expect. They use no more of a canvas than is here. */
  get asCanvas() {
    return /** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (this));
  }

  /** @param {number[]} dash */
  setLineDash(dash) {
    this.#dash = dash;
  }

  save() {
    this.#saved.push(this.#group);
  }

  restore() {
    this.#group = this.#saved.pop() ?? this.element;
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.#group = this.#group.appendChild(svg("g", { transform: `translate(${short(x)},${short(y)})` }));
  }

  beginPath() {
    this.#path = "";
  }

  closePath() {
    this.#path &&= `${this.#path}Z`;
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    if (Number.isFinite(x + y)) this.#path += `M${short(x)},${short(y)}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    if (!this.#path) this.moveTo(x, y);
    else if (Number.isFinite(x + y)) this.#path += `L${short(x)},${short(y)}`;
  }

  /** Layers draw only whole circles. @param {number} x @param {number} y @param {number} radius */
  arc(x, y, radius) {
    if (!Number.isFinite(x + y)) return;
    const [half, across] = [`a${short(radius)},${short(radius)} 0 1 0`, 2 * short(radius)];
    this.moveTo(x - radius, y);
    this.#path += `${half} ${across},0${half} ${-across},0Z`;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(x, y, width, height) {
    if (!Number.isFinite(x + y + width + height)) return;
    this.moveTo(x, y);
    this.#path += `h${short(width)}v${short(height)}h${short(-width)}Z`;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  fillRect(x, y, width, height) {
    const unfinished = this.#path;
    this.beginPath();
    this.rect(x, y, width, height);
    this.fill();
    this.#path = unfinished;
  }

  /** @param {HTMLCanvasElement} source @param {number} x @param {number} y @param {number} width @param {number} height */
  drawImage(source, x, y, width, height) {
    const image = svg("image", { x, y, width, height, preserveAspectRatio: "none" });
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", source.toDataURL());
    if (this.globalCompositeOperation === "destination-over") this.#group.prepend(image);
    else this.#group.append(image);
  }

  fill() {
    if (this.#path) this.#group.append(svg("path", { d: this.#path, ...this.#filled }));
  }

  stroke() {
    if (this.#path) this.#group.append(svg("path", { d: this.#path, ...this.#stroked }));
  }

  /** @param {string} text */
  measureText(text) {
    return { width: widthOf(text, this.font) };
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y) {
    this.#text(text, x, y, this.#filled);
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.#text(text, x, y, this.#stroked);
  }

  get #filled() {
    return paintOf("fill", this.fillStyle, this.globalAlpha);
  }

  get #stroked() {
    return {
      fill: "none",
      ...paintOf("stroke", this.strokeStyle, this.globalAlpha),
      "stroke-width": short(this.lineWidth),
      "stroke-linejoin": this.lineJoin,
      ...(this.#dash.length && { "stroke-dasharray": this.#dash.map(short).join(" ") }),
    };
  }

  /** @param {string} text @param {number} x @param {number} y @param {Spec} paint */
  #text(text, x, y, paint) {
    const [, weight, size, family] = this.font.match(/^(\d+) ([\d.]+)px (.*)$/) ?? [];
    const drop = this.textBaseline === "middle" ? 0.35 * Number(size) : 0;
    const anchor = { center: "middle", right: "end" }[this.textAlign] ?? "start";
    const font = { "font-family": family, "font-size": short(Number(size)), "font-weight": weight };
    this.#group.append(
      svg("text", { x: short(x), y: short(y + drop), "text-anchor": anchor, ...font, ...paint }, text),
    );
  }
}
