// The ways in which a run reaches the page, and what it says of one that is not in order.
// Every form itself is tested natively, in `src/run/tests`.
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { drop, expect, test } from "./support/fixtures.js";
import {
  button,
  DEMO,
  downloaded,
  expectRecallOf,
  expectStored,
  heading,
  jsonLines,
  openScored,
  recall,
  records,
  runFile,
  scratch,
  tab,
} from "./support/page.js";

const careful = () => records(`${DEMO}/runs/careful.jsonl`);
const CAREFUL_RECALL = "56.0%";

test.beforeEach(({ page, site }) => page.goto(`${site.url}?dataset=demo`));

function withBoxes(run, rewrite) {
  const issue = (id, { box_a, box_b, ...rest }) => ({
    ...rest,
    box_a: box_a && rewrite(box_a, id),
    box_b: box_b && rewrite(box_b, id),
  });
  return jsonLines(run.map(({ id, issues }) => ({ id, issues: issues.map((found) => issue(id, found)) })));
}

test("a gzipped batch file and a UTF-16 table score as the plain run does", async ({ page }) => {
  const batch = careful().map(({ id, issues }) => ({
    custom_id: id,
    response: {
      body: {
        choices: [{ message: { content: "Sure:\n```json\n" + JSON.stringify({ issues }) + "\n```" } }],
      },
    },
  }));
  const rows = careful().map(
    ({ id, issues }) => `${id};"${JSON.stringify(issues).replaceAll('"', '""')}"\r\n`,
  );
  const files = {
    "batch.jsonl.gz": gzipSync(jsonLines(batch)),
    "table.csv": Buffer.from(`\ufeffID;Issues\r\n${rows.join("")}`, "utf16le"),
  };
  for (const [name, content] of Object.entries(files)) {
    await drop(page, await scratch(name, content));
    await expect(heading(page)).toHaveText(name.split(".")[0]);
    await expect(recall(page)).toHaveText(CAREFUL_RECALL);
    await expect(page.getByText("No notices")).toBeVisible();
  }
});

for (const way of ["a folder", "loose files"]) {
  test(`a file for each pair, as ${way}, is one run`, async ({ page }) => {
    const files = await Promise.all(
      careful().map(({ id, issues }) => scratch(`answers/${id}.json`, JSON.stringify({ issues }))),
    );
    await drop(page, way === "a folder" ? dirname(files[0]) : files);
    await expect(recall(page)).toHaveText(CAREFUL_RECALL);
    await expect(page.getByRole("banner").getByLabel("Run").locator("option")).toHaveCount(1);
  });
}

test("text can be pasted into the dialog, or onto the page", async ({ page, context }) => {
  await button(page, "Paste text").click();
  await page.getByRole("textbox", { name: "Predictions" }).fill(jsonLines(careful()));
  await button(page, "Score").click();
  await expect(recall(page)).toHaveText(CAREFUL_RECALL);

  await context.grantPermissions(["clipboard-write"]);
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    jsonLines(records(`${DEMO}/runs/eager.jsonl`)),
  );
  await page.keyboard.press("ControlOrMeta+v");
  await expect(recall(page)).toHaveText("72.0%");
});

test("thousandths have no score until the user says how they are meant", async ({ page }) => {
  const run = withBoxes(careful(), ({ x, y, w, h }) => [y, x, y + h, x + w].map((value) => value * 1000));
  await drop(page, await scratch("gemini.jsonl", run));
  await expect(page.getByLabel("Box convention")).toContainText("They look like thousandths");
  await expect(recall(page)).toHaveCount(0);

  await button(page, "xyxy: two corners, as Qwen").click();
  await expect(page.locator(".headline")).toContainText("boxes converted from thousandths");
  await page.getByText("Another reading").click();
  await page.getByLabel("Order").selectOption("yxyx");
  await expect(recall(page)).toHaveText(CAREFUL_RECALL);
  await expect(page.locator(".leaderboard .own")).toContainText("boxes converted from thousandths, yxyx");
  expect(await downloaded(page, button(page, "Markdown"))).toContain(
    "boxes converted from thousandths, yxyx",
  );

  await button(page, "Undo my choice").click();
  await button(page, "Score as written").click();
  await expect(recall(page)).toHaveText("0.0%");
});

test("pixels say what they download, and download it once", async ({ page, site, hub }) => {
  await openScored(page, site, hub);
  const run = records(runFile("strong"))
    .filter(({ issues }) => issues.some((issue) => issue.box_a))
    .slice(0, 12);
  const onA = run.map(({ id, issues }) => ({
    id,
    issues: issues.filter((issue) => issue.box_a).map((issue) => ({ ...issue, box_b: null })),
  }));
  await drop(page, await scratch("fractions.jsonl", jsonLines(onA)));
  await expect(heading(page)).toHaveText("fractions");
  const wanted = await recall(page).textContent();
  expect(wanted).not.toBe("0.0%");

  await drop(
    page,
    await scratch(
      "pixels.jsonl",
      withBoxes(onA, ({ x, y, w, h }) => ({ x: x * 390, y: y * 844, w: w * 390, h: h * 844 })),
    ),
  );
  await page.getByText("Another reading").click();
  await expect(page.getByLabel("Box convention")).toContainText(/downloads up to \d+\.\d MB.*resized input/);
  await page.getByLabel("Scale").selectOption("pixels");
  await expect(page.locator(".headline")).toContainText("boxes converted from pixels");
  await expect(recall(page)).toHaveText(wanted);

  await drop(page, runFile("weak"));
  await expectRecallOf(page, "weak");
  await expectStored(page, "runs", 3);
  hub.fail("offline");
  await page.reload();
  await page.getByRole("banner").getByLabel("Run").selectOption("pixels");
  await expect(recall(page)).toHaveText(wanted);
});

test("failed and missing pairs are counted, shown and offered to run again", async ({ page }) => {
  const [first, second, ...rest] = careful();
  const cut = { id: first.id, response: '{"issues": [{"labels": ["<b>Icon', finish_reason: "length" };
  await drop(page, await scratch("pilot.jsonl", jsonLines([cut, ...rest]) + "not json\n"));
  await expect(page.locator(".headline")).toContainText("2 of 12 pairs unanswered");
  await expect(page.locator("[data-notice]")).toHaveText([
    /1 pair not in the run/,
    /1 answer cut off/,
    /1 line not readable/,
  ]);
  const ids = await downloaded(page, button(page, "Download the ids to run again"));
  expect(ids.trim().split("\n")).toEqual([first.id, second.id]);

  await page.getByText("Change the rules").click();
  await page.getByLabel("Answered pairs only").check();
  await expect(page.locator(".headline")).toContainText("of 17 known issues");
  await expect(page.locator("[data-comparable=no]")).toContainText("answered pairs only");
  await button(page, "Reset to the defaults").click();

  await page.getByRole("link", { name: "1 failed" }).click();
  await expect(page.locator(".pair-row")).toHaveCount(1);
  await page.locator(".pair-row").click();
  await expect(page.getByLabel("The raw answer")).toHaveText(cut.response);
});

test("ids, tags, notes and file names stay text", async ({ page }) => {
  const text = '<img src=x onerror="throw 1">&"\'#?/';
  const issue = { labels: [text], note: text, box_b: { x: 0.1, y: 0.1, w: 0.2, h: 0.2 } };
  const name = "<img src=x onerror=alert(1)>";
  await drop(page, [
    await scratch("own.jsonl", jsonLines([{ id: text, app_slug: text, ground_truth_issues: [issue] }])),
    await scratch(`${name}.jsonl`, jsonLines([{ id: text, issues: [issue] }])),
  ]);
  await expect(heading(page)).toHaveText(name);
  const visit = async (link, shown) => {
    await link.click();
    await expect(shown).toBeVisible();
    await expect(page.locator('img[src="x"]')).toHaveCount(0);
  };
  await tab(page, "Pairs").click();
  await visit(page.locator(".pair-row"), page.locator(".note").getByText(text).first());
  await visit(
    page.getByRole("link", { name: "Analysis" }),
    page.locator(".matrix").getByRole("rowheader", { name: text }),
  );
  await visit(
    page.getByRole("link", { name: "Compare" }),
    page.locator(".chart svg text").getByText("<img src=x"),
  );
});
