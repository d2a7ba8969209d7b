// A Hub that misbehaves and a worker that stops: recovery, or a message with a way forward.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { drop, expect, FIXTURES, test } from "./support/fixtures.js";
import {
  button,
  expectRecallOf,
  openFirstPair,
  openScored,
  recall,
  runFile,
  scratch,
} from "./support/page.js";

const ONE_SHARD = "test-00007";

async function open(page, site, hub) {
  await page.goto(`${site.url}?dataset=${hub.url}`);
  await drop(page, runFile("strong"));
}

const PASSING = [
  ["cut", { count: 2 }],
  ["429", { count: 2 }],
  ["expired", { count: 2 }],
  ["offline", { count: 2, path: ONE_SHARD }],
  ["ignore-range", {}],
  ["refuse-range", {}],
];
for (const [fault, options] of PASSING) {
  test(`recovers from ${fault}`, async ({ page, site, hub }) => {
    hub.fail(fault, options);
    await open(page, site, hub);
    await expectRecallOf(page, "strong");
    expect(hub.requests.some((request) => request.fault === fault)).toBe(true);
    await openFirstPair(page);
    await expect(page.locator("[data-side] img")).toHaveCount(2);
  });
}

test("recovers from a stalled connection", async ({ page, site, hub }) => {
  hub.fail("stall", { count: 1, path: ONE_SHARD });
  await open(page, site, hub);
  await expect(page.getByText(/Reading annotations: \d+ of 16 shards/)).toBeVisible();

  await expectRecallOf(page, "strong");
});

const LASTING = [
  ["401", {}, "private or gated"],
  ["404", { path: ONE_SHARD }, /test-00007.*404/],
  ["429", {}, "limiting requests"],
  ["corrupt", { path: ONE_SHARD }, "test-00007"],
  ["offline", { path: ONE_SHARD }, /test-00007.*no usable reply/],
];
for (const [fault, options, message] of LASTING) {
  test(`a lasting ${fault} gives no score, and a retry that works`, async ({ page, site, hub }) => {
    hub.fail(fault, options);
    await open(page, site, hub);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(recall(page)).toHaveCount(0);
    await expect(button(page, "Use the demo")).toBeVisible();
    hub.heal();
    await button(page, "Retry").click();
    await expectRecallOf(page, "strong");
  });
}

test.describe(() => {
  test.use({ routing: false });
  test("needs no preflight, and sends no referrer", async ({ page, site, hub }) => {
    hub.fail("preflight");
    await openScored(page, site, hub, "strong");
    expect(hub.requests.filter(({ method, headers }) => method !== "GET" || headers.referer)).toEqual([]);
  });
});

test("a worker that traps is replaced, and the runs are kept", async ({ page, site, hub }) => {
  await openScored(page, site, hub, "weak", "strong");
  // What a panic and a failed allocation both become.
  await page
    .workers()[0]
    .evaluate(() => {
      queueMicrotask(() => {
        throw new WebAssembly.RuntimeError("unreachable");
      });
    })
    .catch(() => {});
  await expect(page.getByRole("alert")).toContainText("It was restarted; your runs are kept");
  await page.getByRole("banner").getByLabel("Run").selectOption("weak");
  await expectRecallOf(page, "weak");
});

test("a shard that stops the worker is named, and what was open comes back", async ({ page, site, hub }) => {
  await openScored(page, site, hub, "weak", "strong");
  const shard = readFileSync(join(FIXTURES, "good-delta.parquet"));
  // The `parquet` crate panics on this length.
  shard[92] ^= 0x7f;
  await drop(page, await scratch("damaged.parquet", shard));
  await expect(page.getByRole("alert")).toContainText("damaged.parquet: it is damaged");
  await page.getByRole("banner").getByLabel("Run").selectOption("weak");
  await expectRecallOf(page, "weak");
});
