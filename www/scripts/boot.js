// Starts the page and its worker.
import { ignoreSecondClicks, returnKeysToViewer } from "./clicks.js";
import { startEngine } from "./engine.js";
import { gatherFiles } from "./intake.js";
import init, { compiled, start } from "./page.js";
import { restoreScrolling } from "./scroll.js";

// Gradio's convention, which a Space or an embedding page may pass on.
const theme = new URLSearchParams(location.search).get("__theme");
if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;

async function boot() {
  const [benchmark] = await Promise.all([fetch("benchmark.json", { cache: "no-cache" }), init()]);
  if (!benchmark.ok) throw new Error(`benchmark.json: status ${benchmark.status}`);
  start(await benchmark.text(), startEngine(compiled()));
}

const started = boot();
gatherFiles(started);
ignoreSecondClicks();
returnKeysToViewer();
restoreScrolling();
started.catch((error) => {
  const alert = /** @type {HTMLElement} */ (document.getElementById("fatal"));
  // A requirement that is not met has already been named, and that says more.
  alert.textContent ||= `The scorer could not start (${error.message}). Reload the page to try again.`;
  alert.hidden = false;
});
