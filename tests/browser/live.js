// Holds a dataset to what the benchmark's author has published, in the command and in the built page.
// Run by ./dev live, with the command and a SOURCE. It is the only check that may use the network.
import { chromium, expect } from "@playwright/test";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { chromiumOptions, LOCAL_HOSTS } from "./support/browsers.js";
import { drop } from "./support/drop.js";
import { listen, send } from "./support/server.js";
import { startSite } from "./support/site.js";

const PAIRS_BY_DENSITY = { single_issue: 107, multi_issue: 80, dense_issue: 47, no_diff: 77 };
const APPS = 52;

const benchmark = JSON.parse(await readFile("www/benchmark.json"));
const [command, source = benchmark.default_source] = process.argv.slice(2);
const folder = await mkdtemp(join(tmpdir(), "scry-eval-live-"));
const run = join(folder, "annotations-as-a-run.jsonl");
const patiently = expect.configure({ timeout: 120_000 });

try {
  const pair = await writeAnnotationsAsRun();
  await checkReport();
  await checkScreenshotsInCommand();
  await checkPage(pair);
} finally {
  await rm(folder, { recursive: true });
}

/** The cache is empty at first, so the shards are really read. */
async function scryEval(...args) {
  const env = { ...process.env, XDG_CACHE_HOME: folder };
  const options = { env, maxBuffer: Infinity };
  return (await promisify(execFile)(command, [...args, "--dataset", source], options)).stdout;
}

/** Returns the id of the last pair, which lies deepest in its shard. */
async function writeAnnotationsAsRun() {
  await scryEval("pack", join(folder, "pack"));
  const lines = (await readFile(join(folder, "pack/annotations.jsonl"), "utf8")).trim().split("\n");
  const records = lines.map(JSON.parse).map(({ id, ground_truth_issues }) => {
    const issues = JSON.parse(ground_truth_issues || "[]") ?? [];
    return { id, issues: issues.filter(({ labels }) => labels?.length > 0) };
  });
  await writeFile(run, records.map((record) => JSON.stringify(record) + "\n").join(""));
  return records.at(-1).id;
}

async function checkReport() {
  const { dataset, runs } = JSON.parse(await scryEval("score", run, "--format", "json"));
  const [{ metrics, by_density, by_app, comparable, notices }] = runs;
  for (const { code, message } of notices) console.log(`Notice ${code}: ${message}`);
  const { pairs, known_issues, controls } = dataset;
  assert.deepEqual({ pairs, known_issues, controls }, benchmark.counts, "the published counts");
  const densities = Object.entries(by_density).map(([density, slice]) => [density, slice.pairs]);
  assert.deepEqual(Object.fromEntries(densities), PAIRS_BY_DENSITY, "the pairs of each density");
  assert.equal(Object.keys(by_app).length, APPS, "the number of apps");
  assert.deepEqual(
    [metrics.known_issue_recall, metrics.diagnostic_precision],
    [1, 1],
    "the annotations' score",
  );
  assert.equal(comparable, source === benchmark.default_source ? "yes" : "unverified");
  console.log(`The command finds the published counts in ${dataset.source}, revision ${dataset.revision}.`);
}

/** A model on loopback is asked about one pair, and sees what the command read. */
async function checkScreenshotsInCommand() {
  const images = [];
  const model = await listen(async (request, response) => {
    const parts = (await json(request)).messages.flatMap(({ content }) => content);
    images.push(...parts.flatMap((part) => part.image_url?.url ?? []));
    const choice = { message: { content: '{"issues": []}' }, finish_reason: "stop" };
    send(response, 200, { "Content-Type": "application/json" }, JSON.stringify({ choices: [choice] }));
  });
  const options = ["--model", "none", "--limit", "1", "--out", join(folder, "one.jsonl")];
  await scryEval("run", "--base-url", `${model.origin}/v1`, ...options).finally(model.close);
  assert.equal(
    images.filter((url) => url.startsWith("data:image/")).length,
    2,
    "the screenshots of one pair",
  );
  console.log("The command reads both screenshots of a pair.");
}

async function checkPage(pair) {
  const isLocal = URL.canParse(source) && LOCAL_HOSTS.includes(new URL(source).hostname);
  const { executablePath, args } = chromiumOptions();
  const site = await startSite("dist");
  const browser = await chromium.launch({ executablePath, args: isLocal ? args : [] });
  try {
    const page = await browser.newPage();
    await page.goto(`${site.url}?dataset=${encodeURIComponent(source)}`);
    await patiently(page.locator('[data-dataset="source"]')).toContainText(`${benchmark.counts.pairs} pairs`);
    await drop(page, run);
    for (const metric of ["known_issue_recall", "diagnostic_precision"]) {
      await patiently(page.locator(`[data-metric="${metric}"]`)).toHaveText("100.0%");
    }
    await page.evaluate((pair) => (location.hash = `#/pair/${encodeURIComponent(pair)}`), pair);
    for (const side of ["a", "b"]) {
      const image = page.locator(`[data-side="${side}"] img`);
      await patiently(image).toBeVisible();
      await image.evaluate((image) => image.decode());
    }
    console.log("The page scores the annotations at 100% and shows both screenshots of a pair.");
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}
