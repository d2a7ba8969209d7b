// Small things at the edges of the page.
import { drop, expect, test } from "./support/fixtures.js";
import {
  DEMO,
  button,
  downloaded,
  goTo,
  jsonLines,
  openDemo,
  recall,
  records,
  scratch,
} from "./support/page.js";

test("the first words come before the scorer, and a file that is dropped meanwhile is scored", async ({
  page,
  site,
}) => {
  let letLoad;
  const mayLoad = new Promise((done) => (letLoad = done));
  await page.route("**/*.wasm", (route) => mayLoad.then(() => route.fallback()));
  await page.goto(`${site.url}?dataset=demo`, { waitUntil: "domcontentloaded" });
  await expect(page.getByText("You can drop a predictions file now")).toBeVisible();
  await drop(page, `${DEMO}/runs/careful.jsonl`);
  letLoad();
  await expect(recall(page)).toHaveText("56.0%");
});

test("a series has its misses on the first screen, and tells of gaps in any sample", async ({
  page,
  site,
}) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(`${site.url}?dataset=demo`);
  const answers = records(`${DEMO}/runs/careful.jsonl`);
  const sample = (epoch, count) =>
    answers.slice(0, count).map((record) => ({ ...record, model: "m", epoch }));
  await drop(page, await scratch("m.jsonl", jsonLines([...sample(1, 10), ...sample(2, 12)])));
  await page.getByRole("group", { name: "Samples" }).getByRole("button").last().click();
  await expect(page.locator(".health")).toContainText("has 0 failed, 2 missing and 1 notice");
  await expect(page.locator(".issue-tile").first()).toBeInViewport();
});

test("four quick clicks on Undo take back four verdicts", async ({ page, site }) => {
  await openDemo(page, site, "#/extras?run=eager");
  for (let judged = 1; judged <= 4; judged++) {
    await expect(button(page, "Real")).not.toHaveAttribute("aria-disabled");
    await page.keyboard.press("y");
    await expect(page.locator(".estimate")).toContainText(`${judged} real`);
  }
  await button(page, "Undo").click({ clickCount: 4, delay: 60 });
  await expect(page.locator(".estimate")).toContainText("0 real");
});

test("the opened issue shows on a hidden layer, and the address follows the selection", async ({
  page,
  site,
}) => {
  await openDemo(page, site, "#/pair/quillmint__1?hide=matched.missed&issue=K2");
  await expect(page.locator(".issue.selected .label")).toHaveText("K2");
  await goTo(page, "#/pair/quillmint__1?issue=K2");
  await page.locator(".issue", { hasText: "K4" }).first().click();
  await expect(page).toHaveURL(/issue=K4/);
});

test("a filter that needs a run shows no chip without one", async ({ page, site }) => {
  await page.goto(`${site.url}?dataset=demo#/pairs?outcome=missed&tag=Typography`);
  await expect(page.locator(".pair-list .actions .chip")).toHaveText(["Typography"]);
});

test("tiles try again after the host has failed", async ({ page, site }) => {
  await page.route("**/demo/images/*", (route) => route.fulfill({ status: 503 }));
  await openDemo(page, site);
  await expect(page.locator(".issue-tile").first()).toContainText("503");
  await page.unroute("**/demo/images/*");
  await expect(page.locator("[data-drawn]").first()).toBeVisible();
});

test("Enter does not open a dialog again that a click has closed", async ({ page, site }) => {
  await openDemo(page, site);
  await button(page, "Send as a file").click();
  await downloaded(page, page.getByRole("dialog").getByRole("button", { name: /Export the zip/ }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
