// The worker's end of `engine.js`.
import init, { answer, causeOfTrap } from "./page.js";

/** @type {Promise<unknown> | undefined} */
let ready;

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

addEventListener("message", async ({ data: { module, id, request, blobs } }) => {
  if (module) return void (ready = init({ module_or_path: module }));
  await ready;
  postMessage({ id, reply: await answer(request, blobs, (step) => postMessage({ id, step })) });
});
