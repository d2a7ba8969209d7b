// The command against the mock Hub. Its other tests are in tests/command/.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, SYNTHETIC, test as base } from "./support/fixtures.js";

const TOKEN = "hf_mock_token";
const FIRST_SHARD = "test-00000";

const test = base.extend({
  // No browser is needed, so these guards must not start one.
  network: [async ({}, use) => use(undefined), { auto: true }],
  pageErrors: [async ({}, use) => use([]), { auto: true }],

  /** Scores the strong run; without a `--dataset`, on the default one, which the mock stands in for. */
  score: async ({ command }, use) =>
    use((args = [], env = {}) => command(["score", runFile("strong"), "--format", "json", ...args], { env })),

  folder: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "scry-eval-"));
    await use(folder);
    await rm(folder, { recursive: true });
  },
});

const runFile = (name) => join(SYNTHETIC, "runs", `${name}.jsonl`);
const expected = async () => JSON.parse(await readFile(join(SYNTHETIC, "expected.json"), "utf8"));
const withToken = (requests) => requests.filter((request) => JSON.stringify(request).includes(TOKEN));

async function expectScore({ status, stdout, stderr }) {
  expect(status, stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report.runs[0]).toMatchObject((await expected()).strong);
  return report;
}

function expectRefusal({ status, stdout, stderr }, message) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain("panicked");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
}

test("the default dataset gives the expected figures in under 450 KB", async ({ command, hub }) => {
  const runs = await expected();
  const { status, stdout } = await command(["score", ...Object.keys(runs).map(runFile), "--format", "json"]);
  expect(status).toBe(0);
  const report = JSON.parse(stdout);
  expect(Object.fromEntries(report.runs.map((run) => [run.name, run]))).toMatchObject(runs);
  expect(report.dataset).toMatchObject({ source: hub.url, revision: hub.sha, pairs: 311 });
  // A mirror is not huggingface.co.
  expect(report.runs[0].comparable).toBe("unverified");
  expect(hub.bytesSent()).toBeLessThan(450_000);
});

for (const [fault, options] of [
  ["ignore-range", {}],
  ["refuse-range", {}],
  ["cut", { count: 3 }],
  ["stall", { count: 1 }],
  ["expired", { count: 2 }],
  ["429", { count: 2 }],
  ["offline", { count: 2 }],
]) {
  test(`it recovers from the fault "${fault}"`, async ({ score, hub }) => {
    hub.fail(fault, options);
    await expectScore(await score());
    expect(hub.requests.map((request) => request.fault)).toContain(fault);
  });
}

for (const [fault, options, message] of [
  ["401", {}, /answered 401.*private or gated/],
  ["404", {}, /answered 404.*Check the address and the revision/],
  ["404", { path: FIRST_SHARD }, /test-00000.*answered 404/],
  ["429", {}, /too many requests.*five minutes/],
  ["offline", {}, /no usable reply.*--dataset demo/],
  ["cut", { path: FIRST_SHARD }, /test-00000.*the reply broke off/],
  ["expired", { path: FIRST_SHARD }, /test-00000.*answered 403/],
  ["corrupt", { path: FIRST_SHARD }, /test-00000.*not a parquet file/],
]) {
  const place = options.path ? "one shard" : "the Hub";
  test(`a lasting "${fault}" of ${place} is explained, and spoils no later run`, async ({ score, hub }) => {
    hub.fail(fault, options);
    expectRefusal(await score(), message);
    hub.heal();
    await expectScore(await score());
  });
}

test("a second run asks only for the commit, and a third works offline", async ({ score, hub }) => {
  const report = await expectScore(await score());
  hub.requests.length = 0;
  expect(await expectScore(await score())).toEqual(report);
  expect(hub.requests.map((request) => request.path)).toEqual([`/api/datasets/${hub.repo}/revision/main`]);

  hub.fail("offline");
  const offline = await score();
  expect(await expectScore(offline)).toEqual(report);
  expect(offline.stderr).toContain(`cached annotations of commit ${hub.sha}`);
});

test("a cached dataset still finds its screenshots", async ({ command, score, folder }) => {
  await expectScore(await score());
  const out = join(folder, "requests.jsonl");
  const { status, stderr } = await command([
    "run",
    "--requests-only",
    "--model=m",
    "--limit=1",
    "--out",
    out,
  ]);
  expect(status, stderr).toBe(0);
  expect((await readFile(out, "utf8")).match(/data:image\/\w+;base64,/g)).toHaveLength(2);
});

test("a pack scores without the Hub, and links the pinned commit", async ({
  command,
  score,
  hub,
  folder,
}) => {
  expect((await command(["pack", folder])).status).toBe(0);
  const manifest = JSON.parse(await readFile(join(folder, "pack.json"), "utf8"));
  expect(manifest.attribution).toContain("CC BY 4.0");
  expect(manifest.shards[0].url).toContain(`/resolve/${hub.sha}/`);
  hub.requests.length = 0;
  await expectScore(await score(["--dataset", folder]));
  expect(hub.requests).toEqual([]);
});

test("HF_TOKEN goes to the configured Hub, and not across a redirect", async ({ score, hub }) => {
  const result = await score([], { HF_TOKEN: TOKEN });
  await expectScore(result);
  expect(hub.requests.map((request) => request.server)).toContain("cdn");
  expect(withToken(hub.requests)).toEqual(hub.requests.filter((request) => request.server === "hub"));
  expect(result.stdout + result.stderr).not.toContain(TOKEN);
});

test("HF_TOKEN never goes to a host that a SOURCE names", async ({ score, serveHub }) => {
  const mirror = await serveHub(SYNTHETIC);
  await expectScore(await score(["--dataset", mirror.url], { HF_TOKEN: TOKEN }));
  await expectScore(
    await score(["--dataset", `${mirror.url}/resolve/main/annotations.jsonl`], { HF_TOKEN: TOKEN }),
  );
  // A Hub whose address is merely the start of a URL's text does not own that URL.
  await expectScore(
    await score(["--dataset", mirror.url], { HF_TOKEN: TOKEN, HF_ENDPOINT: `${mirror.origin}/data` }),
  );
  expect(mirror.requests.length).toBeGreaterThan(0);
  expect(withToken(mirror.requests)).toEqual([]);
});
