// Drives Safari's engine by WebDriver. Playwright only drives its own patched WebKit.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { onPath } from "./browsers.js";
import { listen } from "./server.js";

export async function launchWebKit() {
  const isMac = process.platform === "darwin";
  const display = isMac ? null : await startDisplay();
  // Every request for another host goes to this proxy, which answers none.
  const deadEnd = await listen((request, response) => response.destroy());
  const port = await freePort();
  const env = { ...process.env, DISPLAY: display?.name, http_proxy: "", https_proxy: "" };
  const driver = isMac
    ? spawn("safaridriver", ["--port", port], { stdio: "ignore" })
    : spawn(onPath("WebKitWebDriver"), [`--port=${port}`], { env, stdio: "ignore" });

  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }
  await expect(() => call("GET", "/status")).toPass();
  const { host } = new URL(deadEnd.origin);
  const proxy = { proxyType: "manual", httpProxy: host, sslProxy: host, noProxy: ["127.0.0.1", "localhost"] };
  const { sessionId } = await call("POST", "/session", {
    capabilities: { alwaysMatch: isMac ? {} : { proxy } },
  });
  const session = `/session/${sessionId}`;
  await call("POST", `${session}/window/rect`, { width: 1440, height: 1000 });
  return {
    goto: (url) => call("POST", `${session}/url`, { url }),
    run: (script, ...args) => call("POST", `${session}/execute/sync`, { script, args }),
    async close() {
      await call("DELETE", session).finally(() =>
        [driver, display?.server].forEach((child) => child?.kill()),
      );
      await deadEnd.close();
    },
  };
}

async function startDisplay() {
  const server = spawn(
    onPath("Xvfb"),
    ["-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp"],
    {
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  const [number] = await once(server.stdout, "data");
  return { server, name: `:${String(number).trim()}` };
}

async function freePort() {
  const server = await listen(() => {});
  await server.close();
  return new URL(server.origin).port;
}
