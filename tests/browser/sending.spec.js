// A result as one file.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { drop, expect, FIXTURES, test } from "./support/fixtures.js";
import {
  button,
  DEMO,
  downloaded,
  goTo,
  heading,
  openDemo,
  openScored,
  recall,
  scratch,
  source,
  tab,
} from "./support/page.js";

const MARKUP = "<!-- <script><img src=x onerror=alert(1)>";

async function save(page, locator = page.locator('[data-export="html"]'), name = "result.html") {
  const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
  await download.saveAs(test.info().outputPath(name));
  return pathToFileURL(test.info().outputPath(name));
}

test("a saved page is the full page, offline, and opens no storage", async ({ page, site, context }) => {
  await openDemo(page, site, "#/?iou=0.5");
  const run = readFileSync(`${DEMO}/runs/careful.jsonl`, "utf8").replaceAll('"note":"', '"note":"</script>');
  await drop(page, await scratch(`${MARKUP}.jsonl`, run));
  await expect(heading(page)).toHaveText(MARKUP);
  const score = await recall(page).textContent();
  await expect(page.locator('[data-export="html"]')).toHaveText(/about [\d.]+ MB/);
  const file = await save(page);
  expect(readFileSync(file, "utf8")).not.toContain("onerror=alert");

  const reader = await context.newPage();
  const requests = [];
  reader.on("request", (request) => /^https?:/.test(request.url()) && requests.push(request.url()));
  await reader.addInitScript(
    () => (IDBFactory.prototype.open = () => reportError(new Error("storage was opened"))),
  );
  await context.setOffline(true);
  await reader.goto(file.href);
  await expect(heading(reader)).toHaveText(MARKUP);
  await expect(recall(reader)).toHaveText(score);
  await expect(reader.getByText("IoU threshold 0.5").first()).toBeVisible();
  await tab(reader, "Compare").click();
  await expect(reader.locator("[data-library=run]")).toHaveCount(3);
  await goTo(reader, `#/pair/quillmint__1?mode=swipe&run=${encodeURIComponent(MARKUP)}`);
  await reader.reload();
  await expect(reader.locator("[data-side] canvas")).toHaveCount(2);
  await expect(reader.locator(".issues")).toContainText("</script>");

  await button(reader, "Send as a file").click();
  const again = await save(
    reader,
    reader.getByRole("button", { name: "Save as one HTML file" }),
    "again.html",
  );
  await reader.goto(again.href);
  await expect(reader.locator(".swipe [data-side] canvas")).toHaveCount(2);
  expect(requests).toEqual([]);
});

test("a saved page opens in Firefox", async ({ page, site, firefox }) => {
  await openDemo(page, site);
  const [score, file] = [await recall(page).textContent(), await save(page)];
  await site.close();
  const reader = await firefox.newPage();
  await reader.goto(file.href);
  const shown = await reader.waitForSelector('[data-metric="known_issue_recall"]');
  expect(await shown.evaluate((element) => element.textContent)).toBe(score);
  await reader.evaluate(() => (location.hash = "#/pairs?gallery=1"));
  await reader.waitForSelector("[data-drawn]");
});

test("the benchmark's screenshots are linked, and never copied", async ({ page, site, hub }) => {
  await openScored(page, site, hub, "strong");
  const file = await save(page);
  const zip = readFileSync(file, "utf8").match(/data-saved="zip">([^<]+)/)[1];
  expect(Buffer.from(zip, "base64").includes("images/")).toBe(false);
  await page.goto(`${file.href}#/pairs`);
  await page.locator(".pair-row").first().click();
  await expect(page.locator("[data-side] img")).toHaveCount(2);
});

test("a saved page can be dropped on the page, as its zip can", async ({ page, site }) => {
  await openDemo(page, site);
  const score = await recall(page).textContent();
  await save(page);
  await page.goto(`${site.url}?dataset=demo`);
  await drop(page, test.info().outputPath("result.html"));
  await expect(recall(page)).toHaveText(score);
  await expect(page.locator(".banners .banner")).toHaveCount(0);
});

test("screenshots are copied out of shards only once the user ticks that", async ({ page, site }) => {
  await page.goto(`${site.url}?dataset=demo`);
  await drop(page, `${FIXTURES}/good-snappy.parquet`);
  await expect(source(page)).toContainText("6 pairs");
  await drop(page, await scratch("run.jsonl", '{"id": "alpha-notes__1", "issues": []}'));
  const hasScreenshots = async (isTicked) => {
    await button(page, "Send as a file").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Copy the screenshots").setChecked(isTicked);
    return (await downloaded(page, dialog.getByRole("button", { name: /Export the zip/ }))).includes("IHDR");
  };
  expect([await hasScreenshots(false), await hasScreenshots(true)]).toEqual([false, true]);
});
