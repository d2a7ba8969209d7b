// Seeing a pair, and moving among pairs.
import { drop, expect, test } from "./support/fixtures.js";
import {
  ANNOTATIONS,
  button,
  goTo,
  heading,
  jsonLines,
  openDemo,
  openScored,
  records,
  scratch,
  tab,
} from "./support/page.js";

const picture = (page, side) => page.locator(`[data-side="${side}"] img`);
const knownIssues = (row) => JSON.parse(row.ground_truth_issues);

/** The colour of the screenshot at points of the window. */
function coloursAt(image, points) {
  return image.evaluate((image, points) => {
    const { naturalWidth: width, naturalHeight: height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const frame = image.getBoundingClientRect();
    const pixel = ([x, y]) =>
      context.getImageData(
        ((x - frame.x) / frame.width) * width,
        ((y - frame.y) / frame.height) * height,
        1,
        1,
      );
    return points.map((point) => [...pixel(point).data.slice(0, 3)]);
  }, points);
}

test("a box lands on its defect's pixels where A and B differ in shape", async ({ page, site, hub }) => {
  const isLow = ({ box_a, box_b }) => box_a && box_b?.y > 0.7;
  const row = records(ANNOTATIONS).find((row) => row.n_issues === 1 && isLow(knownIssues(row)[0]));
  await page.goto(`${site.url}?dataset=${hub.url}#/pair/${row.id}`);
  // The generator fills each known box with these.
  const fills = { a: [0x47, 0x55, 0x69], b: [0xe1, 0x1d, 0x48] };
  const frames = [];
  for (const side of ["a", "b"]) {
    const frame = await picture(page, side).boundingBox();
    const box = await page.locator(`[data-side="${side}"] [data-box="known"]`).boundingBox();
    const { x, y, w, h } = knownIssues(row)[0][`box_${side}`];
    const wanted = {
      x: frame.x + x * frame.width,
      y: frame.y + y * frame.height,
      width: w * frame.width,
      height: h * frame.height,
    };
    for (const key in wanted) expect(Math.abs(box[key] - wanted[key])).toBeLessThan(1);

    const middle = box.x + box.width / 2;
    const rows = [box.y - 4, box.y + 3, box.y + box.height - 3, box.y + box.height + 4];
    const colours = await coloursAt(
      picture(page, side),
      rows.map((y) => [middle, y]),
    );
    const isFill = (colour) => colour.every((channel, index) => Math.abs(channel - fills[side][index]) < 40);
    expect(colours.map(isFill)).toEqual([false, true, true, false]);
    expect(frame.y + frame.height).toBeLessThanOrEqual(page.viewportSize().height);
    frames.push(frame);
  }
  expect(frames[0].width).toBeCloseTo(frames[1].width);
  expect(Math.abs(frames[0].height - frames[1].height)).toBeGreaterThan(5);
});

test("selection, hover and layers link the list and the boxes", async ({ page, site }) => {
  await openDemo(page, site, "#/pair/quillmint__1");
  const matched = page.locator(".issue.matched").first();
  await matched.click();
  await expect(page.locator(".issue.partner")).toContainText("Matched with K");
  await expect(page.locator('.box.selected[data-box="known"]').first()).toBeVisible();
  await expect(page.locator('.box.partner[data-box="predicted"]').first()).toBeVisible();
  await expect(page.locator("[data-crop] image")).toHaveCount(2);
  await page.keyboard.press("Escape");
  await expect(page.locator(".selected")).toHaveCount(0);

  const box = page.locator(".box.missed").last();
  await box.hover();
  await expect(page.locator(".issue.hovered .label")).toHaveText(await box.getAttribute("data-label"));
  await matched.hover();
  await expect(page.locator(".box.hovered.matched").first()).toBeVisible();

  await page.getByRole("button", { name: "✕ Missed" }).click();
  await expect(page.locator(".box.missed")).toHaveCount(0);
  expect(page.url()).toContain("hide=missed");
  await page.keyboard.press("2");
  await expect(box).toBeVisible();
  await page.keyboard.press("r");
  await expect(page.getByRole("heading", { name: "Predicted by eager" })).toBeVisible();
});

test("zoom and pan keep A and B in step, in every mode", async ({ page, site }) => {
  await openDemo(page, site, "#/pair/quillmint__1?align=0");
  const frames = () => Promise.all(["a", "b"].map((side) => picture(page, side).boundingBox()));
  const fitted = await frames();
  await page.keyboard.press("+");
  await expect(button(page, "Fit")).toHaveText("1.5×");
  const zoomed = await frames();
  const [x, y] = [fitted[0].x + 100, fitted[0].y + 300];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 60, { steps: 3 });
  await page.mouse.up();
  (await frames()).forEach((panned, side) => {
    expect(panned.width).toBeCloseTo(fitted[side].width * 1.5, 0);
    expect([panned.x - zoomed[side].x, panned.y - zoomed[side].y].map(Math.round)).toEqual([20, 60]);
  });
  await page.keyboard.press("0");
  await expect.poll(frames).toEqual(fitted);

  await button(page, "Swipe").click();
  await page.getByLabel("Swipe position").fill("0.25");
  await expect(page.locator('[data-side="b"]')).toHaveCSS("clip-path", /25%/);
  const [a, b] = await frames();
  expect([a.x, a.y, a.width]).toEqual([b.x, b.y, b.width]);
  await button(page, "Difference").click();
  await expect(picture(page, "b")).toHaveCSS("mix-blend-mode", "difference");
});

test("arrows follow the filtered list, and the URL and Back keep up", async ({ page, site }) => {
  await openDemo(page, site);
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.type("ladle");
  await expect(page.locator(".pair-row")).toHaveCount(3);
  await page.getByLabel("Density").selectOption("multi_issue");
  await expect(page.locator(".pair-row b")).toHaveText(["ladlebox__2"]);
  await page.goBack();
  await expect(page.locator(".pair-row")).toHaveCount(3);

  await page.locator(".pair-row").first().click();
  await expect(page.getByRole("link", { name: "1 of 3" })).toBeVisible();
  for (const id of ["ladlebox__2", "ladlebox__3", "ladlebox__3"]) {
    await page.keyboard.press("ArrowRight");
    await expect(heading(page)).toHaveText(id);
  }
  await page.goBack();
  await page.reload();
  await expect(page.getByRole("link", { name: "2 of 3" })).toBeVisible();

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(heading(page)).toHaveText("ladlebox__2");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("searchbox")).toHaveValue("ladle");
  await goTo(page, "#/pair/nowhere");
  await expect(page.getByRole("alert")).toContainText("The dataset has no pair nowhere");
});

test("a key works at once after a dialog closes", async ({ page, site }) => {
  await openDemo(page, site, "#/pair/ladlebox__2");
  await expect(picture(page, "a")).toBeVisible();
  await page.keyboard.press("?");
  // In one task, since the browser takes the focus out of a closed dialog only at its next frame.
  await page.getByRole("dialog", { name: "Keyboard" }).evaluate((dialog) => {
    dialog.close();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
  });
  await expect(page.getByRole("searchbox")).toBeVisible();
});

test("Esc clears the selection first, and also leaves a pair that is not on show", async ({ page, site }) => {
  await openDemo(page, site, "#/pair/ladlebox__2");
  await expect(picture(page, "a")).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".issues .selected")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(page.locator(".issues .selected")).toHaveCount(0);
  await expect(heading(page)).toHaveText("ladlebox__2");

  await goTo(page, "#/pair/nowhere");
  await expect(page.getByRole("alert")).toContainText("The dataset has no pair nowhere");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("searchbox")).toBeVisible();
});

test("the list draws few rows of many, and downloads nothing", async ({ page, site, hub }) => {
  await openScored(page, site, hub);
  const before = hub.requests.length;
  await tab(page, "Pairs").click();
  await page
    .locator(".scroller")
    .evaluate((list) => new Promise((done) => setTimeout(() => done(list.scrollTo(0, 1e6)), 500)));
  await expect(page.locator(".pair-row").last()).toBeInViewport();
  expect(hub.requests.length).toBe(before);

  const rows = records(ANNOTATIONS);
  const copies = Array.from({ length: 3110 }, (_, index) => ({ ...rows[index % 311], id: `pair-${index}` }));
  await drop(page, await scratch("large.jsonl", jsonLines(copies)));
  await expect(page.locator(".pair-list").getByRole("status")).toHaveText("3,110 pairs");
  await page.locator(".scroller").evaluate((list) => list.scrollTo(0, 1e6));
  await expect(page.getByText("pair-3109")).toBeInViewport();
  expect(await page.locator(".pair-row").count()).toBeLessThan(60);
});

test("a screenshot costs only its pages, and the next is fetched ahead", async ({ page, site, hub }) => {
  await openScored(page, site, hub);
  const before = hub.bytesSent();
  await goTo(page, "#/pair/bank-00__1");
  await expect(page.locator("[data-side] img")).toHaveCount(2);
  await page.waitForTimeout(1500);
  // Four screenshots of up to 50 KB, on pages of up to three. A shard is over 1 MB.
  expect(hub.bytesSent() - before).toBeLessThan(600_000);
  hub.fail("offline");
  await page.keyboard.press("ArrowRight");
  await expect(heading(page)).toHaveText("bank-00__2");
  await expect(page.locator("[data-side] img")).toHaveCount(2);
});

test("a screenshot that fails offers a retry on its own side, under its boxes", async ({
  page,
  site,
  context,
}) => {
  await context.route("**/quillmint__1_b.webp", (route) => route.fulfill({ body: "no image" }), { times: 1 });
  await openDemo(page, site, "#/pair/quillmint__1");
  await expect(page.locator('[data-side="b"]')).toContainText("not an image that this browser can decode");
  await expect(picture(page, "a")).toBeVisible();
  await expect(page.locator('[data-side="b"] [data-box]').first()).toBeVisible();
  await button(page, "Retry B").click();
  await expect(picture(page, "b")).toBeVisible();
});

test("quick paging never mixes pairs, and holds few screenshots", async ({ page, site, hub, context }) => {
  await page.addInitScript(() => {
    const { createObjectURL, revokeObjectURL } = URL;
    window.held = new Set();
    URL.createObjectURL = (blob) => [...window.held.add(createObjectURL(blob))].at(-1);
    URL.revokeObjectURL = (url) => window.held.delete(url) && revokeObjectURL(url);
  });
  let turn = 0;
  await context.route("**/resolve/**", (route) =>
    setTimeout(() => route.continue().catch(() => {}), (turn++ % 3) * 60),
  );
  await page.goto(`${site.url}?dataset=${hub.url}#/pair/bank-00__1`);
  await expect(page.getByRole("link", { name: "1 of 311" })).toBeVisible();
  await page.evaluate(() => {
    window.shownWith = {};
    new MutationObserver(() => {
      const id = document.querySelector("h1").textContent;
      for (const { src } of document.querySelectorAll("[data-side] img"))
        (window.shownWith[src] ??= new Set()).add(id);
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  });
  for (let step = 1; step < 40; step++) {
    await page.keyboard.press("ArrowRight");
    if (step % 3 === 0) await expect(page.locator("[data-side] img")).toHaveCount(2);
    else await page.waitForTimeout(70);
  }
  const pairsPerImage = await page.evaluate(() => Object.values(window.shownWith).map((ids) => ids.size));
  expect(pairsPerImage.length).toBeGreaterThan(20);
  expect(new Set(pairsPerImage)).toEqual(new Set([1]));
  await expect.poll(() => page.evaluate(() => window.held.size)).toBeLessThanOrEqual(8);
});
