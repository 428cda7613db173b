// How a gesture names a row of the table: see RowGesture in ui/session/gesture.py.

/** @typedef {{id?: number, columns?: number[], adds?: boolean, row?: number, take?: number}} RowAddress */

/** The id of something that the page makes before Python has heard of it. */
export const newId = () => Math.floor(Math.random() * 2 ** 52);

/** @param {Show} show @param {number} row Its place among the points of that show. @returns {RowAddress} */
export function rowAddress({ drawn, take }, row) {
  const at = drawn?.rows[row] === row ? row : (drawn?.rows.indexOf(row) ?? -1);
  // Ids come only with the drawn sample of a large table. Another row holds for this run alone.
  return drawn && at >= 0 ? { id: drawn.ids[at], columns: drawn.columns } : { row, take };
}

/** The first gesture with this address adds the row. @param {Show} show @returns {RowAddress} */
export function newRowAddress({ drawn }) {
  return { id: newId(), columns: drawn?.columns, adds: true };
}
