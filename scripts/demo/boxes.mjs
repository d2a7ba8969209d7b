/** @typedef {import("./types.mjs").Box} Box */

/** @param {number} value */
const round = (value) => Math.round(value * 1e4) / 1e4;

/**
 * A box from its edges, clipped to the image and rounded to four places.
 * @param {number} left @param {number} top @param {number} right @param {number} bottom
 * @returns {Box}
 */
export function boxFromEdges(left, top, right, bottom) {
  const x = round(Math.max(left, 0));
  const y = round(Math.max(top, 0));
  return { x, y, w: round(Math.min(right, 1) - x), h: round(Math.min(bottom, 1) - y) };
}

/**
 * An element's boxes, null on a side where it is not visible.
 * @param {import("./types.mjs").Layouts} layouts @param {string} id
 */
export function boxesOf({ a, b }, id) {
  if (!a.has(id) && !b.has(id)) throw new Error(`#${id} is visible on neither side`);
  return { box_a: a.get(id) ?? null, box_b: b.get(id) ?? null };
}
