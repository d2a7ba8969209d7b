// Screenshots as other tools leave them, and the pairs that the user makes by hand.
import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { chromiumOptions } from "./support/browsers.js";
import { drop, expect, test } from "./support/fixtures.js";
import { button, scratch, source } from "./support/page.js";
import { lines, screenPng } from "./support/screens.js";

test("Playwright's own output with retries gives one pair for each test", async ({ command }) => {
  const playwright = JSON.stringify(import.meta.resolve("@playwright/test"));
  const settings = {
    retries: 2,
    workers: 1,
    use: { launchOptions: chromiumOptions() },
    outputDir: "results",
  };
  const config = await scratch("app/playwright.config.mjs", `export default ${JSON.stringify(settings)};`);
  await scratch("app/shop.spec.mjs-snapshots/home-linux.png", screenPng(390, 800, lines()));
  await scratch(
    "app/shop.spec.mjs",
    `import { expect, test } from ${playwright};
    test("home", async ({ page }) => {
      await page.setContent("<h1>Another screen</h1>");
      expect(await page.screenshot()).toMatchSnapshot("home.png");
    });`,
  );
  const options = { cwd: dirname(config), env: { PATH: process.env.PATH, HOME: dirname(config) } };
  await expect(promisify(execFile)("playwright", ["test"], options)).rejects.toMatchObject({
    stdout: expect.stringContaining("retry2"),
  });
  const { stdout } = await command(["baseline", "empty", "--dataset", `${dirname(config)}/results`]);
  expect(stdout.match(/"id":"[^"]*"/g)).toEqual(['"id":"shop-home/home"']);
});

test("pictures whose names have nothing in common are paired by hand", async ({ page, site }) => {
  let path;
  for (const name of ["design/Frame 1", "design/Frame 2", "actual/shot-17", "actual/shot-18"]) {
    path = await scratch(`own/${name}.png`, screenPng(390, 800, lines()));
  }
  await page.goto(`${site.url}?dataset=demo`);
  await drop(page, dirname(dirname(path)));
  await page.getByLabel("B, the implementation").selectOption("actual/shot-18.png");
  await expect(page.getByRole("img", { name: "actual/shot-18.png" })).toBeVisible();
  await button(page, "Pair these two").click();
  await expect(source(page)).toContainText("1 not reviewed");
  await button(page, "Pair these two").click();
  await expect(source(page)).toContainText("2 not reviewed");
  await page.reload();
  await expect(page.getByRole("row", { name: /Frame 2/ })).toContainText("actual/shot-17.png");
  await button(page, "Unpair Frame 1").click();
  await expect(source(page)).toContainText("1 not reviewed");
});
