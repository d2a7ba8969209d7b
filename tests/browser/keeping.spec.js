// Verdicts on extras, and what survives a reload.
import { readFileSync } from "node:fs";
import { drop, expect, ROOT, test } from "./support/fixtures.js";
import {
  button,
  downloaded,
  expectRecallOf,
  expectStored,
  heading,
  openDemo,
  LOW_WINDOW,
  openFirstPair,
  openScored,
  recall,
  runFile,
  scratch,
  shards,
  source,
  tab,
} from "./support/page.js";

const audited = (page) => page.locator('[data-audit="precision"]');

async function judge(page, keys) {
  for (const key of keys) {
    const before = await heading(page).textContent();
    await expect(page.locator(".issue.selected.extra")).toBeVisible();
    await expect(page.locator('[aria-keyshortcuts="y"]')).toBeEnabled();
    await page.keyboard.press(key);
    await expect(heading(page)).not.toHaveText(before);
  }
}

test("extras are judged by key, undone, exported and imported", async ({ page, site, browser }) => {
  await openDemo(page, site, "#/extras");
  await expect(heading(page)).toHaveText("Extra 1 of 4");
  await judge(page, "yuz");
  await expect(heading(page)).toHaveText("Extra 2 of 4");
  await judge(page, "nnn");
  // 14 matches and one real extra, of 18 predictions.
  await expect(audited(page)).toHaveText("83.3%");
  await expect(page.locator(".estimate")).toContainText("the official precision stays 77.8%");
  await expectStored(page, "judged", 4);
  const verdicts = await scratch("verdicts.json", await downloaded(page, button(page, "Export verdicts")));
  await page.reload();
  await expect(audited(page)).toHaveText("83.3%");

  const elsewhere = await (await browser.newContext()).newPage();
  await openDemo(elsewhere, site, "#/extras");
  await expect(audited(elsewhere)).toHaveText("–");
  await elsewhere.locator("#pick-files").setInputFiles(verdicts);
  await expect(audited(elsewhere)).toHaveText("83.3%");
  await elsewhere.context().close();
});

test("a return visit scores without the Hub, until the user is forgotten", async ({
  page,
  site,
  officialHub,
}) => {
  await page.setViewportSize(LOW_WINDOW);
  await page.goto(site.url);
  await drop(page, runFile("strong"));
  await expectRecallOf(page, "strong");
  await expectStored(page, "runs", 1);
  await expectStored(page, "datasets", 1);
  const before = officialHub.requests.length;
  await page.goto(site.url);
  await expectRecallOf(page, "strong");
  await expect(source(page)).toContainText("saved copy");
  await expect(page.locator("[data-comparable=yes]")).toBeVisible();
  expect(officialHub.requests.length).toBe(before);
  await openFirstPair(page);
  await expect(page.locator("[data-side] img")).toHaveCount(2);

  await tab(page, "Score").click();
  await button(page, "Forget my data").click();
  await button(page, "Forget everything").click();
  await expect(recall(page)).toHaveCount(0);
  for (const store of ["runs", "datasets", "files"]) await expectStored(page, store, 0);
});

test("dropped annotations survive a reload, and each run waits for its own dataset", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await drop(page, [...shards(), runFile("weak")]);
  await expectStored(page, "runs", 1);
  await expectRecallOf(page, "weak");
  await expectStored(page, "files", 2);
  const address = page.url();
  await page.goto(`${site.url}?dataset=demo`);
  await expect(page.locator(".drop-zone [data-library=run]")).toContainText(/weak.*another dataset/);
  await page.goto(address);
  await expectRecallOf(page, "weak");
});

test("the same file twice is one run; another of that name is a second", async ({ page, site, hub }) => {
  await openScored(page, site, hub, "strong", "weak", "strong");
  await drop(page, await scratch("strong.jsonl", readFileSync(runFile("middling"))));
  await expectRecallOf(page, "middling");
  await expect(page.getByRole("banner").getByLabel("Run").locator("option")).toHaveText([
    "strong",
    "weak",
    "strong (2)",
  ]);
});

const REFUSALS = {
  denied: () =>
    Object.defineProperty(window, "indexedDB", {
      get: () => {
        throw new DOMException("denied", "SecurityError");
      },
    }),
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
};
for (const [name, refuse] of Object.entries(REFUSALS)) {
  test(`with storage ${name}, the page works and says that it cannot save`, async ({ page, site, hub }) => {
    await page.addInitScript(refuse);
    await openScored(page, site, hub, "strong");
    await expect(page.getByText("cannot save")).toBeVisible();
  });
}

test("storage of version 1 opens whole", async ({ page, site }) => {
  const stored = JSON.parse(readFileSync(`${ROOT}/tests/fixtures/storage-1.json`));
  await page.goto(`${site.url}icon.svg`);

  await page.evaluate(
    (stored) =>
      new Promise((done) => {
        const request = indexedDB.open("scry-eval", 1);
        request.onupgradeneeded = () => {
          const store = (name) => request.result.createObjectStore(name);
          store("runs").put(
            { about: JSON.stringify(stored.run), blobs: [new Blob([stored.runFile])] },
            String(stored.run.key),
          );
          store("datasets").put(new Blob([JSON.stringify(stored.dataset)]), "dropped:");
          store("verdicts").put(JSON.stringify(stored.verdicts), "all");
        };
        request.onsuccess = () => done(request.result.close());
      }),
    stored,
  );
  await page.goto(`${site.url}?dataset=dropped:`);
  await expect(heading(page)).toHaveText("renamed");
  await expect(recall(page)).toHaveText("50.0%");
  await tab(page, "Extras").click();
  await expect(page.locator(".estimate")).toContainText("1 real");
  await page.reload();
  await expect(page.locator(".estimate")).toContainText("1 real");
  await expectStored(page, "files", 2);
});
