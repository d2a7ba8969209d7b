// The page in untidy use: double clicks, Back, restarts and second tabs.
// The rules behind it are tested natively, in `src/workspace/tests`.
import { chromium } from "@playwright/test";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chromiumOptions } from "./support/browsers.js";
import { drop, expect, test } from "./support/fixtures.js";
import {
  button,
  chooseDataset,
  DEMO,
  expectRecallOf,
  expectStored,
  heading,
  jsonLines,
  openDemo,
  openFirstPair,
  openScored,
  recall,
  records,
  runFile,
  scratch,
  shards,
  source,
  tab,
} from "./support/page.js";

const careful = join(DEMO, "runs/careful.jsonl");
const screenshots = (page) => page.locator("[data-side] img");

function scaled(path, factor) {
  const box = (box) => box && Object.fromEntries(Object.entries(box).map(([key, at]) => [key, at * factor]));
  const issue = (issue) => ({ ...issue, box_a: box(issue.box_a), box_b: box(issue.box_b) });
  return jsonLines(records(path).map(({ id, issues }) => ({ id, issues: issues.map(issue) })));
}

test("a dropped folder and kept shards open after a restart, with their files gone", async ({ site }) => {
  const [folder, profile] = ["own", "profile"].map((name) => test.info().outputPath(name));
  cpSync(DEMO, folder, { recursive: true });
  const shard = await scratch("test-00000-of-00016.parquet", readFileSync(shards()[0]));
  const visit = async (use) => {
    const context = await chromium.launchPersistentContext(profile, chromiumOptions());
    const page = await context.newPage();
    await page.goto(`${site.url}?dataset=demo#/pairs`);
    await use(page);
    await context.close();
  };
  await visit(async (page) => {
    await drop(page, folder);
    await expect(source(page)).toContainText("own");
    await drop(page, shard);
    await page.getByRole("button", { name: /Keep the screenshots \(\d+\.\d MB\)/ }).click();
    // The folder's annotations, two runs and 26 pictures; the shard and its saved copy.
    await expectStored(page, "files", 31);
  });
  for (const path of [folder, shard]) rmSync(path, { recursive: true });
  await visit(async (page) => {
    for (const name of ["own", "test-00000-of-00016.parquet"]) {
      await button(page, "Change dataset").click();
      await button(page, `Open ${name}`).click();
      await expect(source(page)).toContainText(name);
      await openFirstPair(page);
      await expect(screenshots(page)).toHaveCount(2);
      await tab(page, "Pairs").click();
    }
  });
});

test("shards that are dropped after a reload complete the set", async ({ page, site }) => {
  await page.goto(`${site.url}?dataset=demo`);
  await drop(page, [...shards().slice(0, 8), runFile("strong")]);
  await expect(page.locator("[data-comparable=no]")).toContainText("8 of 16");
  await expectStored(page, "files", 2);
  await page.reload();
  await expect(source(page)).toContainText("saved copy");
  await drop(page, shards().slice(8));
  await expectRecallOf(page, "strong");
  await expect(page.locator("[data-comparable=unverified]")).toBeVisible();
});

test("Back returns to the dataset and to the place on the page", async ({ page, site, officialHub }) => {
  await page.goto(`${site.url}?dataset=demo`);
  await drop(page, [careful, runFile("strong")]);
  await expect(page.locator("[data-drawn]").first()).toBeVisible();
  await page.getByRole("heading", { name: "By tag" }).scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => done(scrollY))));
  expect(place).toBeGreaterThan(500);
  await page.locator(".issue-tile").first().dispatchEvent("click");
  await expect(screenshots(page)).toHaveCount(2);
  await chooseDataset(page, officialHub.repo);
  await expect(page.getByText("Official dataset")).toBeVisible();
  await page.goBack();
  await expect(source(page)).toContainText("12 pairs");
  await page.goBack();
  await expect(recall(page)).toHaveText("56.0%");
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(place);
});

test("Forget reaches every tab, the pasted text and the address", async ({ page, site, context }) => {
  await page.goto(`${site.url}?dataset=demo`);
  const second = await context.newPage();
  await second.goto(`${site.url}?dataset=demo`);
  await button(second, "Paste text").click();
  await second.getByRole("textbox", { name: "Predictions" }).fill(readFileSync(careful, "utf8"));
  await button(second, "Score").click();
  await expect(heading(page)).toHaveText("pasted");
  await button(page, "Forget my data").click();
  await button(page, "Forget everything").click();
  for (const each of [page, second]) {
    await expect(each.locator("main .banner")).toContainText("removed from this browser");
    await expect(each.locator("main .banner")).toBeInViewport();
    await expect(each.locator("#pasted")).toHaveValue("");
    await expect(recall(each)).toHaveCount(0);
    expect(each.url()).not.toContain("pasted");
  }
});

test("a double click is one action", async ({ page, site }) => {
  await openDemo(page, site, "#/extras");
  await page.getByRole("button", { name: "Not real" }).dblclick({ delay: 200 });
  await expect(page.locator(".estimate")).toContainText("0 real, 1 not real");
  await tab(page, "Score").click();
  await drop(page, await scratch("thousandths.jsonl", scaled(careful, 1000)));
  await button(page, "Convert from thousandths").dblclick({ delay: 200 });
  await expect(recall(page)).toHaveText("56.0%");
  await expect(page.locator(".estimate, details[open]")).toHaveCount(0);
});

test("no verdict is taken while the screenshots load", async ({ page, site, hub }) => {
  await openScored(page, site, hub, "strong");
  hub.fail("stall");
  await tab(page, "Extras").click();
  await expect(page.locator(".blank.loading")).toHaveCount(2);
  await page.keyboard.press("y");
  await expect(page.getByRole("button", { name: "Not real" })).toBeDisabled();
  await expect(page.locator(".estimate")).toContainText("0 real");
});

test("a conversion shows its progress, holds up nothing and can be cancelled", async ({
  page,
  site,
  hub,
}) => {
  await openScored(page, site, hub, "weak");
  await drop(page, await scratch("pixels.jsonl", scaled(runFile("strong"), 390)));
  await page.getByText("Another reading").click();
  hub.fail("stall", { path: "test-00003" });
  await page.getByLabel("Scale").selectOption("pixels");
  await expect(page.locator(".banner.working")).toContainText(/Measuring screenshots: \d+ of \d+/);
  await page.getByRole("banner").getByLabel("Run").selectOption("weak");
  await tab(page, "Compare").click();
  await page.getByLabel("Name of weak").fill("a much longer name than it had");
  await button(page, "Remove weak").click();
  await button(page, "Cancel").click();
  await expect(page.locator(".banner.working")).toHaveCount(0);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("pixels has no score yet");
});

test("a problem is one message, in view, with a way forward", async ({ page, site, officialHub }) => {
  await openDemo(page, site);
  await button(page, "JSON").scrollIntoViewIfNeeded();
  await drop(page, await Promise.all([1, 2, 3].map((number) => scratch(`${number}.txt`, "notes"))));
  await expect(page.getByRole("alert")).toContainText("none of the 3 files");
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });

  const typo = '{"id": "fernway__1" "issues": []}';
  await button(page, "Add a run").click();
  await page.getByRole("textbox", { name: "Predictions" }).fill(typo);
  await button(page, "Score").click();
  await button(page, "Edit the text").click();
  await expect(page.getByRole("textbox", { name: "Predictions" })).toHaveValue(typo);
  await page.keyboard.press("Escape");

  await drop(page, runFile("strong"));
  await button(page, "Open the benchmark").click();
  await expectRecallOf(page, "strong");
  await expect(source(page)).toContainText(officialHub.repo);
});

test("a link to a run that is not loaded says so", async ({ page, site }) => {
  await page.goto(`${site.url}?dataset=demo&run=demo/runs/eager.jsonl#/?run=theirs`);
  await expect(source(page)).toContainText("12 pairs");
  await expect(page.locator("main .banner")).toContainText("names the run theirs, which is not loaded");
  await expect(recall(page)).toHaveCount(0);
  await button(page, "Go on without it").click();
  await expect(heading(page)).toHaveText("eager");
});
