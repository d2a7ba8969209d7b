import { createHash } from "node:crypto";
import { boxesOf, boxFromEdges } from "./boxes.mjs";

/** @typedef {import("./types.mjs").Box} Box */

/** A screen is about twice as tall as wide, so the same stray in pixels is half the fraction. */
const ASPECT = 0.5;

/**
 * Moves each edge a little, as a model's boxes are never exact. Hashing the seed means that editing one
 * finding leaves the others' boxes alone.
 * @param {Box | null} box @param {number} amount @param {string} seed
 */
function wobble(box, amount, seed) {
  if (!box) return null;
  const bytes = createHash("sha256").update(seed).digest();
  // Mostly outwards, so that a thin box cannot collapse.
  const stray = (/** @type {number} */ edge) => (bytes.readUInt8(edge) / 255 - 0.25) * amount;
  const { x, y, w, h } = box;
  return boxFromEdges(x - stray(0), y - stray(1) * ASPECT, x + w + stray(2), y + h + stray(3) * ASPECT);
}

/**
 * A reviewer's line of a run for one pair.
 * @param {import("./types.mjs").Reviewer} reviewer @param {string} id
 * @param {import("./types.mjs").Layouts} layouts
 */
export function answer(reviewer, id, layouts) {
  const findings = reviewer.findings[id];
  if (!findings) throw new Error(`${reviewer.name} has no answer for ${id}`);
  const issues = findings.map(({ on, labels, note, confidence, side, swapped }) => {
    const { box_a, box_b } = boxesOf(layouts, on);
    const a = side === "b" ? null : wobble(box_a, reviewer.wobble, `a ${note}`);
    const b = side === "a" ? null : wobble(box_b, reviewer.wobble, `b ${note}`);
    return { labels, note, box_a: swapped ? b : a, box_b: swapped ? a : b, confidence };
  });
  return { id, issues };
}
