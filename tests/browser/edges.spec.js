// Small things at the edges of the page.
import { expect, test } from "./support/fixtures.js";
import { button, downloaded, goTo, openDemo } from "./support/page.js";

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
