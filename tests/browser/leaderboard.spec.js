// A site that holds runs, as its visitor sees it.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { drop, expect, SPACE, test } from "./support/fixtures.js";
import {
  button,
  expected,
  expectRecallOf,
  heading,
  jsonLines,
  percent,
  records,
  runFile,
  tab,
} from "./support/page.js";

/** Builds a Space with these runs, by their names, and returns its folder. */
async function spaceWith(command, runs) {
  const [folder, submissions] = ["space", "runs"].map((name) => test.info().outputPath(name));
  cpSync(SPACE, folder, { recursive: true });
  mkdirSync(submissions);
  for (const [name, run] of Object.entries(runs))
    writeFileSync(join(submissions, `${name}.jsonl`), jsonLines(run));
  expect(await command(["leaderboard", folder, submissions])).toMatchObject({ status: 0 });
  return folder;
}

const settingsOf = (folder) => readFileSync(join(folder, "benchmark.json"));

test("a visitor checks a row, sees its misses, and sets their own run against it", async ({
  page,
  command,
  serveSite,
  officialHub,
}) => {
  const folder = await spaceWith(command, {
    strong: records(runFile("strong")),
    weak: records(runFile("weak")),
  });
  const site = await serveSite(folder, { space: true });
  const loadedRuns = () => site.requests.filter(({ url }) => url.includes("leaderboard/")).length;
  await page.goto(site.url);
  const rows = page.locator("[data-group=computed]");
  await expect(rows).toContainText(percent(expected("strong").metrics.known_issue_recall));
  expect(loadedRuns()).toBe(0);

  await button(page, "weak").click();
  await expectRecallOf(page, "weak");
  await expect(page.locator("[data-check]")).toHaveAttribute("data-check", "same");
  await expect(page.locator("[data-drawn]").first()).toBeVisible();
  expect([loadedRuns(), officialHub.requests.length > 0]).toEqual([1, true]);

  await drop(page, runFile("middling"));
  await expect(heading(page)).toHaveText("middling");
  await button(page, "Compare middling with strong").click();
  await expect(page.locator(".summary")).toContainText(
    /middling has [\d.]+ points less recall than strong.*95%/,
  );
  await page.reload();
  await tab(page, "Score").click();
  await expect(page.locator("[data-check=same]")).toHaveCount(2);
});

test("a figure that was typed into the table is never shown as checked", async ({
  page,
  command,
  serveSite,
  officialHub,
}) => {
  const folder = await spaceWith(command, { weak: records(runFile("weak")) });
  const settings = JSON.parse(settingsOf(folder));
  settings.computed[0].figures.known_issue_recall = 0.99;
  writeFileSync(join(folder, "benchmark.json"), JSON.stringify(settings));
  await page.goto((await serveSite(folder)).url);
  await button(page, "weak").click();
  await expectRecallOf(page, "weak");
  await expect(page.locator("[data-check=differs]")).toContainText("states a recall of 99.0%");
  await expect(page.locator("[data-check=same]")).toHaveCount(0);
  expect(officialHub.requests.length).toBeGreaterThan(0);
});

test("thirty runs add under 30 KB to the first view", async ({ command }) => {
  const strong = records(runFile("strong"));
  const runs = Array.from({ length: 30 }, (_, at) => [`model-${at}`, strong.slice(at)]);
  const folder = await spaceWith(command, Object.fromEntries(runs));
  expect(JSON.parse(settingsOf(folder)).computed).toHaveLength(30);
  expect(gzipSync(settingsOf(folder)).length - gzipSync(settingsOf(SPACE)).length).toBeLessThan(30_000);
});

test("samples are combined under Compare, and scored on one part", async ({ page, site, hub, command }) => {
  await page.goto(`${site.url}?dataset=${hub.url}#/compare`);
  await drop(page, [runFile("strong"), runFile("middling")]);
  await button(page, "Combine 2 runs").click();
  await expect(page.getByRole("banner").getByLabel("Run")).toHaveValue("combined 2 of 2");
  await tab(page, "Score").click();
  await page.getByText("Change the rules").click();
  await page.getByLabel("Part").selectOption("test");

  const combined = test.info().outputPath("combined.jsonl");
  const made = await command(["combine", runFile("strong"), runFile("middling"), "--votes", "2"]);
  writeFileSync(combined, made.stdout);
  const report = JSON.parse(
    (await command(["score", combined, "--part", "test", "--format", "json"])).stdout,
  );
  await expect(page.locator('[data-metric="issue_f1"]')).toHaveText(percent(report.runs[0].metrics.issue_f1));
  await expect(page.locator(".headline")).toContainText("2 votes of 2 runs");
});
