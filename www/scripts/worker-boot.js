// The worker's end of `engine.js`.
import { offerComparing } from "./comparing.js";
import init, { answer, causeOfTrap, release } from "./page.js";
import { borrowReading } from "./reading.js";

/** @type {Promise<unknown> | undefined} */
let ready;
let demoUrl = "";

// A panic and a failed allocation both end as a trap, after which the module's memory cannot be trusted.
/** @param {unknown} error */
function crash(error) {
  let cause = String(error);
  try {
    if (error instanceof WebAssembly.RuntimeError) cause = causeOfTrap();
  } catch {
    cause = "it ran out of memory";
  }
  postMessage({ crash: cause });
}

addEventListener("error", (event) => {
  event.preventDefault();
  crash(event.error);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  crash(event.reason);
});

addEventListener("message", async ({ data }) => {
  if (data.module) {
    offerComparing(data.pictures);
    [ready, demoUrl] = [Promise.all([init({ module_or_path: data.module }), borrowReading()]), data.demoUrl];
    return;
  }
  await ready;
  const { ticket, request, blobs } = data;
  if (!request) return release(ticket);
  const onProgress = (/** @type {string} */ step) => postMessage({ ticket, step });
  postMessage({ ticket, reply: await answer(ticket, request, blobs, demoUrl, onProgress) });
});
