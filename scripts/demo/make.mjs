// Rebuilds the synthetic dataset and sample runs in www/demo: node scripts/demo/make.mjs
// Needs Chromium (on PATH, or named by CHROMIUM) and the Inter font.

import { mkdir, rm, writeFile } from "node:fs/promises";
import { answer } from "./answers.mjs";
import { bank } from "./apps/bank.mjs";
import { food } from "./apps/food.mjs";
import { music } from "./apps/music.mjs";
import { trips } from "./apps/trips.mjs";
import { boxesOf } from "./boxes.mjs";
import { capture, launch } from "./capture.mjs";
import { careful } from "./reviewers/careful.mjs";
import { eager } from "./reviewers/eager.mjs";

/** @typedef {import("../../tests/browser/support/playwright.js").Browser} Browser */

const OUTPUT = new URL("../../www/demo/", import.meta.url);
const BUDGET_BYTES = 700_000;
/** @type {import("./types.mjs").Device} */
const REFERENCE = { width: 390, height: 844, scale: 2, format: "webp" };
/** The first view shows the top of one pair. Small copies keep it light. @type {import("./types.mjs").Device} */
const EXAMPLE = { ...REFERENCE, scale: 1, shownHeight: 574 };
const EXTENSIONS = { webp: "webp", png: "png", jpeg: "jpg" };

/**
 * @param {Browser} browser @param {import("./types.mjs").App} app
 * @param {import("./types.mjs").Screen} screen @param {number} number
 */
async function makePair(browser, { name, slug, theme }, screen, number) {
  const { html, defects, unannotated = [], deviceB } = screen;
  const id = `${slug}__${number}`;
  const device = { ...REFERENCE, ...deviceB };
  const a = await capture(browser, { theme, html, edits: [], device: REFERENCE });
  const b = await capture(browser, { theme, html, edits: [...defects, ...unannotated], device });
  const layouts = { a: a.layout, b: b.layout };
  const record = {
    id,
    app_name: name,
    app_slug: slug,
    screen_index: number,
    n_issues: defects.length,
    ground_truth_issues: defects.map(({ on, labels, note }) => ({ labels, note, ...boxesOf(layouts, on) })),
    image_a: `images/${id}_a.${EXTENSIONS[REFERENCE.format]}`,
    image_b: `images/${id}_b.${EXTENSIONS[device.format]}`,
  };
  return { record, layouts, imageA: a.image, imageB: b.image };
}

/** @param {Browser} browser */
async function makePairs(browser) {
  const pairs = [];
  for (const app of [bank, music, food, trips]) {
    for (const [index, screen] of app.screens.entries()) {
      pairs.push(await makePair(browser, app, screen, index + 1));
    }
  }
  return pairs;
}

/** @param {Browser} browser @param {"a" | "b"} side */
async function makeExample(browser, side) {
  const { html, defects, unannotated = [] } = bank.screens[0];
  const edits = side === "a" ? [] : [...defects, ...unannotated];
  return (await capture(browser, { theme: bank.theme, html, edits, device: EXAMPLE })).image;
}

/** @param {object[]} records */
const jsonLines = (records) => Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));

const browser = await launch();
const pairs = await makePairs(browser);
/** @type {Map<string, Buffer>} */
const files = new Map([["annotations.jsonl", jsonLines(pairs.map((pair) => pair.record))]]);
files.set("example_a.webp", await makeExample(browser, "a"));
files.set("example_b.webp", await makeExample(browser, "b"));
await browser.close();
for (const { record, imageA, imageB } of pairs) {
  files.set(record.image_a, imageA).set(record.image_b, imageB);
}
for (const reviewer of [careful, eager]) {
  const answers = pairs.map(({ record, layouts }) => answer(reviewer, record.id, layouts));
  files.set(`runs/${reviewer.name}.jsonl`, jsonLines(answers));
}

const bytes = [...files.values()].reduce((sum, content) => sum + content.length, 0);
if (bytes > BUDGET_BYTES)
  throw new Error(`the demo takes ${bytes} bytes, over its budget of ${BUDGET_BYTES}`);

// Only now, so that a failure above leaves the previous demo whole.
for (const folder of ["images", "runs"]) {
  await rm(new URL(folder, OUTPUT), { recursive: true, force: true });
  await mkdir(new URL(folder, OUTPUT), { recursive: true });
}
for (const [name, content] of files) await writeFile(new URL(name, OUTPUT), content);
console.log(`Wrote ${pairs.length} pairs to www/demo (${bytes} bytes).`);
