// Carries requests to the worker. If it stops, the page is told and the next request starts a new one.

/** @typedef {(step: string) => void} OnProgress */
/** @typedef {{ resolve: (reply: unknown) => void, reject: () => void, onProgress: OnProgress }} Pending */

/**
 * @param {WebAssembly.Module} module
 * @returns {(request: string, blobs: Blob[], onProgress: OnProgress) => Promise<unknown>}
 */
export function startEngine(module) {
  /** @type {Map<number, Pending>} */
  const pending = new Map();
  let lastId = 0;
  /** @type {Worker | undefined} */
  let worker = spawn();

  function spawn() {
    const spawned = new Worker(new URL("worker-boot.js", import.meta.url), { type: "module" });
    spawned.onerror = () => stop(spawned, "its script did not load; the site may have been updated");
    spawned.onmessage = ({ data: { id, reply, step, crash } }) => {
      if (crash) return stop(spawned, crash);
      if (step) return pending.get(id)?.onProgress(step);
      pending.get(id)?.resolve(reply);
      pending.delete(id);
    };
    spawned.postMessage({ module });
    return spawned;
  }

  /**
   * @param {Worker} stopped
   * @param {string} cause
   */
  function stop(stopped, cause) {
    if (stopped !== worker) return;
    stopped.terminate();
    worker = undefined;
    for (const { reject } of pending.values()) reject();
    pending.clear();
    document.dispatchEvent(new CustomEvent("scry-crash", { detail: cause }));
  }

  return (request, blobs, onProgress) =>
    new Promise((resolve, reject) => {
      pending.set(++lastId, { resolve, reject, onProgress });
      (worker ??= spawn()).postMessage({ id: lastId, request, blobs });
    });
}
