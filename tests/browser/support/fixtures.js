// Import `test` from here: it adds the servers and the command, and guards every test.
import { test as base, expect } from "@playwright/test";
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { launchFirefox } from "./browsers.js";
import { startHub } from "./hub.js";
import { guardNetwork, OFFICIAL_HUB } from "./network.js";
import { spaceParentPage, startSite } from "./site.js";
import { launchWebKit } from "./webkit.js";

export { expect };
export { drop } from "./drop.js";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const SITE = resolve(ROOT, process.env.SITE_DIR || "dist");
export const SPACE = join(ROOT, "target/space");
export const SYNTHETIC = join(ROOT, "target/synthetic");
export const FIXTURES = join(ROOT, "tests/fixtures/parquet");
export const COMMAND = resolve(ROOT, process.env.CARGO_TARGET_DIR || "target", "debug/scry-eval");

export const test = base.extend({
  /** While it routes, Playwright answers preflights itself and turns the HTTP cache off. */
  routing: [true, { option: true }],

  network: [
    async ({ context, routing }, use) => {
      const network = await guardNetwork(context, routing);
      await use(network);
      expect(network.strays(), "requests for other hosts").toEqual([]);
    },
    { auto: true },
  ],

  /** Uncaught errors. A test that provokes one removes it from this list. */
  pageErrors: [
    async ({ context }, use) => {
      const errors = [];
      context.on("weberror", (event) => errors.push(event.error().stack || event.error().message));
      await use(errors);
      expect(errors, "uncaught errors in the page").toEqual([]);
    },
    { auto: true },
  ],

  serveSite: async ({}, use) => useServers(startSite, use),
  serveHub: async ({}, use) => useServers(startHub, use),

  /** The built site, under a sub-path so that every test would notice an absolute URL. */
  site: async ({ serveSite }, use) => use(await serveSite(SITE, { base: "/some/path/" })),

  hub: async ({ serveHub }, use) => use(await serveHub(SYNTHETIC)),

  /** `hub`, also answering for huggingface.co. */
  officialHub: async ({ hub, network }, use) => {
    await network.answerOfficialHub(hub);
    await use(hub);
  },

  /** The built site as a Space. `open` frames it in a page at huggingface.co and returns the frame. */
  space: async ({ serveSite, page }, use) => {
    const site = await serveSite(SPACE, { space: true });
    const address = `${OFFICIAL_HUB}/spaces/owner/scry-eval`;
    await page.route(
      (url) => url.origin + url.pathname === address,
      (route) => route.fulfill({ contentType: "text/html", body: spaceParentPage(site.url) }),
    );
    // Chromium asks before a public page may frame a loopback one.
    await page.context().grantPermissions(["local-network-access"]);
    const open = async (queryAndHash = "") => {
      await page.goto(address + queryAndHash);
      return page.mainFrame().childFrames()[0];
    };
    await use({ ...site, open });
  },

  /** Runs the command against `hub`, with a cache of its own that lasts for the test. */
  command: async ({ hub }, use) => {
    const home = await mkdtemp(join(tmpdir(), "scry-eval-"));
    // Nothing else is inherited, so no token or proxy setting reaches it.
    const isolated = { HOME: home, XDG_CACHE_HOME: home, HF_ENDPOINT: hub.origin };
    await use((args, { input, env } = {}) => execute(args, { ...isolated, ...env }, input));
    await rm(home, { recursive: true });
  },

  webkit: async ({}, use) => {
    const browser = await launchWebKit();
    await use(browser);
    await browser.close();
  },

  firefox: async ({}, use) => {
    const browser = await launchFirefox();
    await use(browser);
    await browser.close();
  },
});

async function useServers(start, use) {
  const servers = [];
  await use(async (folder, options) => {
    const server = await start(folder, options);
    servers.push(server);
    return server;
  });
  await Promise.all(servers.map((server) => server.close()));
}

// Not synchronous, because the mock that the command calls runs in this process.
function execute(args, env, input) {
  return new Promise((done, failed) => {
    const child = execFile(
      COMMAND,
      args,
      { cwd: ROOT, env, maxBuffer: Infinity },
      (error, stdout, stderr) => {
        if (error && typeof error.code !== "number") failed(error);
        else done({ status: error?.code ?? 0, stdout, stderr });
      },
    );
    // The command may exit without reading its input.
    child.stdin.on("error", () => {}).end(input);
  });
}
