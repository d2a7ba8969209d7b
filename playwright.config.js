import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./tests/browser/support/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  // Real drops and keys can race a slow machine's redraws. A test that needs a retry is listed as flaky.
  retries: process.env.CI ? 2 : 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 25_000 },
  use: {
    browserName: "chromium",
    launchOptions: chromiumOptions(),
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
  },
});
