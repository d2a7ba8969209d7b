import { accessSync, constants, readFileSync } from "node:fs";
import path from "node:path";
import { chromium } from "../../tests/browser/support/playwright.js";
import { boxFromEdges } from "./boxes.mjs";
import { statusBar } from "./draw/parts.mjs";

/** @typedef {import("./types.mjs").Edit} Edit */

const STYLES = readFileSync(new URL("draw/screen.css", import.meta.url), "utf8");
/** CSS pixels around an element, so that a box does not hide what it marks and a hairline has an area. */
const PADDING = 5;
const QUALITY = { webp: 60, jpeg: 80, png: undefined };

/** @param {string} file */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function launch() {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((dir) => path.join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM || onPath.find(isExecutable);
  if (!executablePath) throw new Error("chromium is not on PATH: install it, or set CHROMIUM to its path");
  // Phones draw text without colour fringes or hinting.
  return chromium.launch({ executablePath, args: ["--disable-lcd-text", "--font-render-hinting=none"] });
}

/** Runs in the page. @param {Edit[]} edits */
function applyEdits(edits) {
  for (const { on, css, html } of edits) {
    const element = document.getElementById(on);
    if (!element) throw new Error(`no element #${on} to edit`);
    if (css) element.style.cssText += css;
    if (html) element.innerHTML = html;
  }
}

/** Runs in the page. @param {number} padding */
function measure(padding) {
  return Array.from(document.querySelectorAll("[id]:not([id=''])"))
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .map((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return {
        id: element.id,
        left: left - padding,
        top: top - padding,
        right: right + padding,
        bottom: bottom + padding,
      };
    });
}

/**
 * Draws one side of a pair and measures it.
 * @param {import("../../tests/browser/support/playwright.js").Browser} browser
 * @param {{ theme: string, html: string, edits: Edit[], device: import("./types.mjs").Device }} side
 * @returns {Promise<{ image: Buffer, layout: import("./types.mjs").Layout }>}
 */
export async function capture(browser, { theme, html, edits, device }) {
  const { width, height, scale, format, shownHeight = height, font } = device;
  const page = await browser.newPage({ viewport: { width, height } });
  try {
    // Playwright's own screenshots cannot be WebP, and its scale does not reach another CDP session.
    const cdp = await page.context().newCDPSession(page);
    await cdp.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: scale,
      mobile: false,
    });
    await page.setContent(
      `<!doctype html><style>${STYLES}</style><body style="${theme};${font ? `font-family: ${font}` : ""}">${statusBar}${html}`,
    );
    await page.evaluate(applyEdits, edits);
    const rects = await page.evaluate(measure, PADDING);
    const clip = shownHeight < height ? { x: 0, y: 0, width, height: shownHeight, scale: 1 } : undefined;
    const { data } = await cdp.send("Page.captureScreenshot", { format, quality: QUALITY[format], clip });
    const layout = new Map(
      rects.map((r) => [
        r.id,
        boxFromEdges(r.left / width, r.top / height, r.right / width, r.bottom / height),
      ]),
    );
    return { image: Buffer.from(data, "base64"), layout };
  } finally {
    await page.close();
  }
}
