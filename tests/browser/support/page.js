// What the specs of the page share: its data, and the few things that a user does again and again.
import { readFileSync, readdirSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { drop, expect, ROOT, SYNTHETIC, test } from "./fixtures.js";

export const DEMO = join(ROOT, "www/demo");
export const ANNOTATIONS = join(SYNTHETIC, "annotations.jsonl");
export const runFile = (name) => join(SYNTHETIC, `runs/${name}.jsonl`);
export const shards = () => readdirSync(join(SYNTHETIC, "data")).map((name) => join(SYNTHETIC, "data", name));
export const expected = (name) => JSON.parse(readFileSync(join(SYNTHETIC, "expected.json")))[name];
export const records = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
export const jsonLines = (values) => values.map((value) => JSON.stringify(value) + "\n").join("");
export const percent = (ratio) => `${(ratio * 100).toFixed(1)}%`;

export const recall = (page) => page.locator('[data-metric="known_issue_recall"]');
export const source = (page) => page.locator('[data-dataset="source"]');
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name });
export const heading = (page) => page.getByRole("heading", { level: 1 });

export async function expectRecallOf(page, name) {
  await expect(recall(page)).toHaveText(percent(expected(name).metrics.known_issue_recall));
}

/** Opens the page on the synthetic dataset, with these of its runs. The last is selected. */
export async function openScored(page, site, hub, ...names) {
  await page.goto(`${site.url}?dataset=${hub.url}`);
  for (const name of names) {
    await drop(page, runFile(name));
    await expectRecallOf(page, name);
  }
  await expect(source(page)).toContainText("311 pairs");
}

/** Opens the demo with both sample runs; `careful` is selected. */
export async function openDemo(page, site, hash = "") {
  await page.goto(`${site.url}?dataset=demo&run=demo/runs/eager.jsonl&run=demo/runs/careful.jsonl${hash}`);
  await expect(page.getByRole("banner").getByLabel("Run").locator("option")).toHaveCount(2);
}

export async function chooseDataset(page, text) {
  await button(page, "Change dataset").click();
  await page.getByLabel("OWNER/NAME on the Hub").fill(text);
  await page.keyboard.press("Enter");
}

export async function goTo(page, hash) {
  await page.evaluate((hash) => (location.hash = hash), hash);
}

export async function openFirstPair(page) {
  await goTo(page, "#/pairs?sort=misses");
  await page.locator(".pair-row").first().click();
}

/** The misses under a score load their screenshots once they are in view. A low window keeps those out of a count. */
export const LOW_WINDOW = { width: 1440, height: 300 };

/** Writes a file for this test, and returns its path. */
export async function scratch(name, content) {
  const path = test.info().outputPath(name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return path;
}

/** The text of the file that clicking `locator` downloads. */
export async function downloaded(page, locator) {
  const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
  return readFile(await download.path(), "utf8");
}

/** Waits until the page's storage holds this many `runs`, `datasets`, `judged` extras or `files`. */
export async function expectStored(page, kind, count) {
  const counted = (kind) =>
    new Promise((done) => {
      const opening = indexedDB.open("scry-eval");
      // The page may not have made its database yet, and this must not make one.
      opening.onupgradeneeded = () => opening.transaction.abort();
      opening.onerror = () => done(null);
      opening.onsuccess = ({ target: { result } }) => {
        const store = (name) => result.transaction(name).objectStore(name);
        const request = kind === "files" ? store("files").count() : store("library").get("library");
        request.onsuccess = () =>
          done(kind === "files" ? request.result : request.result && JSON.parse(request.result)[kind].length);
        result.close();
      };
    });
  await expect.poll(() => page.evaluate(counted, kind)).toBe(count);
}
