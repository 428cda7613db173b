// Text and legends for pictures. Each piece knows its height first, and can then be drawn with any pen.

import { widthOf, wrapped } from "../charts/axes.js";
import { drawSwatch, swatchSize } from "../charts/marks.js";

/** @typedef {import("../stage/theme.js").Theme} Theme */
/** @typedef {{height: number, draw(pen: CanvasRenderingContext2D, x: number, y: number): void}} Piece */

/**
 * Breaks an equation only between its terms, and between one parameter and the next.
 * @param {string} text
 */
export const unbroken = (text) => text.replace(/(?<=[+−=±]) | (?=[=±])|(?<=\d) (?![+−-])/g, "\u00a0");

/** @param {Theme} theme @param {string} text @param {number} room @returns {Piece} */
export function paragraph(theme, text, room, { size = 14, weight = 400, colour = "ink" } = {}) {
  const [font, line] = [theme.font(size, weight), 1.45 * size * theme.scale];
  const lines = text ? wrapped(text, font, room, Infinity) : [];
  return {
    height: lines.length * line,
    draw(pen, x, y) {
      Object.assign(pen, { font, fillStyle: theme.colour(colour), textBaseline: "middle" });
      for (const [at, words] of lines.entries()) pen.fillText(words.trimEnd(), x, y + (at + 0.5) * line);
    },
  };
}

/** @param {Theme} theme @param {string} kind @param {number} runner @param {Piece} words @returns {Piece} */
export function keyed(theme, kind, runner, words) {
  const { width, height } = swatchSize(theme, kind);
  return {
    height: Math.max(words.height, height),
    draw(pen, x, y) {
      pen.save();
      pen.translate(x, y);
      drawSwatch({ pen, theme }, kind, runner);
      pen.restore();
      words.draw(pen, x + width + 5 * theme.scale, y);
    },
  };
}

/** Entries side by side, each a kind of mark (or none) and its text.
 * @param {Theme} theme @param {string[][]} entries @param {number} focus @param {number} room @returns {Piece} */
export function legend(theme, entries, focus, room, size = 12.5) {
  let [left, top, bottom] = [0, 0, 0];
  const placed = entries.map(([kind, text]) => {
    const indent = kind ? swatchSize(theme, kind).width + 5 * theme.scale : 0;
    const width = indent + widthOf(text, theme.font(size));
    if (left && left + width > room) [left, top] = [0, bottom];
    const words = paragraph(theme, text, room - indent, { size });
    const piece = kind ? keyed(theme, kind, focus, words) : words;
    const place = { piece, left, top };
    [left, bottom] = [left + width + 16 * theme.scale, Math.max(bottom, top + piece.height)];
    return place;
  });
  return {
    height: bottom,
    draw(pen, x, y) {
      for (const each of placed) each.piece.draw(pen, x + each.left, y + each.top);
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
