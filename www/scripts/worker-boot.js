// The worker's end of `engine.js`.
import init, { answer } from "./page.js";

/** @type {Promise<unknown> | undefined} */
let ready;

// A panic and a failed allocation both end as a trap, after which the module's memory cannot be trusted.
/** @param {unknown} error */
function crash(error) {
  const isTrap = error instanceof WebAssembly.RuntimeError;
  postMessage({ crash: isTrap ? "it ran out of memory or met damaged data" : String(error) });
}

addEventListener("error", (event) => {
  event.preventDefault();
  crash(event.error);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  crash(event.reason);
});

addEventListener("message", async ({ data: { module, id, request, blobs } }) => {
  if (module) return void (ready = init({ module_or_path: module }));
  await ready;
  postMessage({ id, reply: await answer(request, blobs, (step) => postMessage({ id, step })) });
});
