// Starts the installed browsers so that they can reach only this machine.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const LOCAL_HOSTS = ["127.0.0.1", "localhost"];

export function chromiumOptions() {
  const exceptions = LOCAL_HOSTS.map((host) => `EXCLUDE ${host}`).join(", ");
  return {
    executablePath: process.env.CHROMIUM || onPath("chromium", "google-chrome", "chromium-browser"),
    args: [
      // Routing misses redirects and the browser's own requests; the resolver sees them all.
      `--host-resolver-rules=MAP * ~NOTFOUND, ${exceptions}`,
      "--no-proxy-server",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
    ],
  };
}

/** A Puppeteer browser: Playwright only drives its own patched Firefox. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX || onPath("firefox-esr", "firefox"),
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
}

export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on the PATH: run the tests with ./dev test`);
  return found;
}
