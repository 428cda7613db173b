// Text for pictures. Each piece knows its height first, and can then be drawn.

import { drawSwatch, swatchSize } from "../charts/canvas.js";

/** @typedef {{height: number, draw(pen: Pen, x: number, y: number): void}} Piece */

const measurer = /** @type {Pen} */ (document.createElement("canvas").getContext("2d"));

/** Lines that fit a width, broken between words where that can be done. @param {string} text @param {string} font @param {number} room */
export function wrapped(text, font, room) {
  measurer.font = font;
  const isWide = (/** @type {string} */ words) => measurer.measureText(words.trimEnd()).width > room;
  const lines = [""];
  for (const word of text
    .split(/(?<=[ \t\n_/]|\p{L}{2}-)/u)
    .flatMap((each) => (isWide(each) ? [...each] : each))) {
    if (lines.at(-1) && isWide(lines.at(-1) + word)) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines;
}

/**
 * Breaks an equation only between its terms, and between one parameter and the next.
 * @param {string} text
 */
export const unbroken = (text) => text.replace(/(?<=[+−=±]) | (?=[=±])|(?<=\d) (?![+−-])/g, "\u00a0");

/** @param {Theme} theme @param {string} text @param {number} room @returns {Piece} */
export function paragraph(theme, text, room, { size = 14, weight = 400, colour = "ink" } = {}) {
  const [font, line] = [theme.font(size, weight), 1.45 * size * theme.scale];
  const lines = text ? wrapped(text, font, room) : [];
  return {
    height: lines.length * line,
    draw(pen, x, y) {
      Object.assign(pen, { font, fillStyle: theme.colour(colour), textBaseline: "middle" });
      for (const [at, words] of lines.entries()) pen.fillText(words.trimEnd(), x, y + (at + 0.5) * line);
    },
  };
}

/** @param {Theme} theme @param {string} kind @param {number} runner @param {Piece} words @returns {Piece} */
export function withSwatch(theme, kind, runner, words) {
  const { width, height } = swatchSize(theme, kind);
  return {
    height: Math.max(words.height, height),
    draw(pen, x, y) {
      pen.save();
      pen.translate(x, y);
      drawSwatch(pen, theme, kind, runner);
      pen.restore();
      words.draw(pen, x + width + 5 * theme.scale, y);
    },
  };
}

/** One above another. A number is a gap. @param {(Piece | number)[]} pieces @returns {Piece} */
export function stacked(pieces) {
  const heights = pieces.map((piece) => (typeof piece === "number" ? piece : piece.height));
  return {
    height: heights.reduce((sum, height) => sum + height, 0),
    draw(pen, x, y) {
      let top = y;
      pieces.forEach((piece, at) => {
        if (typeof piece !== "number") piece.draw(pen, x, top);
        top += heights[at];
      });
    },
  };
}
