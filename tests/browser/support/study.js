// A synthetic study: three models, three seeds each, and a box convention for each model.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { jsonLines, records, runFile } from "./page.js";

export const MODELS = ["strong", "middling", "weak"];
export const SEEDS = [1, 2, 3];

const thousandths = (...values) => values.map((value) => value * 1000);
const CONVENTIONS = {
  strong: [{}, (box) => ({ box_b: box })],
  middling: [
    { box_order: "yxyx", box_scale: 1000, box_side: "b" },
    ({ x, y, w, h }) => ({ box_2d: thousandths(y, x, y + h, x + w) }),
  ],
  weak: [
    { box_order: "xyxy", box_scale: "1000", box_side: "b" },
    ({ x, y, w, h }) => ({ bbox_2d: thousandths(x, y, x + w, y + h) }),
  ],
};

/** Each seed leaves out another fifth of the model's issues. `writtenAs` names the model whose convention it has. */
export function sample(model, seed, { writtenAs = model, isStated = true } = {}) {
  const [convention, write] = CONVENTIONS[writtenAs];
  const record = ({ id, issues }, line) => ({
    id,
    ...(isStated && { model, seed, ...convention }),
    issues: issues
      .filter((issue, at) => issue.box_b && (line + at + seed) % 5)
      .map(({ labels, note, box_b }) => ({ labels, note, ...write(box_b) })),
  });
  return jsonLines(
    records(runFile(model))
      .filter(({ issues }) => issues)
      .map(record),
  );
}

export async function execute(program, ...args) {
  return (await promisify(execFile)(program, args)).stdout.trim();
}
