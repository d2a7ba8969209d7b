import { statSync } from "node:fs";
import { resolve } from "node:path";

const COPY = 1;

/** Drops files or folders from disk as the desktop would, on the middle of the page or of a locator. */
export async function drop(page, paths, { on } = {}) {
  const files = [paths].flat().map((path) => resolve(path));
  // Chromium drops a path that does not exist without complaint.
  for (const file of files) statSync(file);
  // Chromium discards input until a page has painted.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await on?.scrollIntoViewIfNeeded();
  const { x = 0, y = 0, width, height } = on ? await on.boundingBox() : page.viewportSize();
  const event = { x: x + width / 2, y: y + height / 2, data: { items: [], files, dragOperationsMask: COPY } };
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, ...event });
  }
  await session.detach();
}
