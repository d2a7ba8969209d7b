import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./support/browsers.js";

export default defineConfig({
  testDir: ".",
  outputDir: "../../target/test-results",
  fullyParallel: true,
  workers: 2,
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
