// The check of the live benchmark, run against the mock of the Hub.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { COMMAND, expect, ROOT, test } from "./support/fixtures.js";
import { DEMO } from "./support/page.js";

const checkLive = (hub) =>
  promisify(execFile)(process.execPath, ["tests/browser/live.js", COMMAND, hub.url], { cwd: ROOT });

test("the live check passes on data with the benchmark's counts", async ({ hub }) => {
  expect((await checkLive(hub)).stdout).toContain("The page scores the annotations at 100%");
});

test("the live check fails on any other data", async ({ serveHub }) => {
  await expect(checkLive(await serveHub(DEMO))).rejects.toThrow("the published counts");
});
