/** @typedef {import("../types.mjs").Finding} Finding */

/**
 * @param {string} on @param {Finding["labels"]} labels @param {number} confidence @param {string} note
 * @param {Pick<Finding, "side" | "swapped">} [placement]
 * @returns {Finding}
 */
export const saw = (on, labels, confidence, note, placement = {}) => ({
  on,
  labels,
  confidence,
  note,
  ...placement,
});
