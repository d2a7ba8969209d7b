// Carries requests to the worker. If it stops, the page is told and the next request starts a new one.
import { lendReading } from "./reading.js";

/** @typedef {(step: string) => void} OnProgress */
/** @typedef {{ resolve: (reply?: unknown) => void, onProgress: OnProgress }} Pending */

/**
 * @param {URL | string} script
 * @param {WebAssembly.Module | ArrayBuffer} module
 * @param {ArrayBuffer} [pictures] The second module, if the page is a saved one.
 */
export function startEngine(script, module, pictures) {
  /** @type {Map<number, Pending>} */
  const pending = new Map();
  /** @type {Worker | undefined} */
  let worker = spawn();

  function spawn() {
    const spawned = new Worker(script, { type: "module" });
    spawned.onerror = () => stop(spawned, "its script did not load; the site may have been updated");
    spawned.onmessage = ({ data: { ticket, reply, step, crash, reading }, ports }) => {
      if (crash) stop(spawned, crash);
      else if (reading) lendReading(reading, ports[0]);
      else if (step) pending.get(ticket)?.onProgress(step);
      else settle(ticket, reply);
    };
    spawned.postMessage({ module, pictures, demoUrl: new URL("demo/", location.href).href });
    return spawned;
  }

  /**
   * @param {number} ticket
   * @param {unknown} [reply]
   */
  function settle(ticket, reply) {
    pending.get(ticket)?.resolve(reply);
    pending.delete(ticket);
  }

  /**
   * @param {Worker} stopped
   * @param {string} cause
   */
  function stop(stopped, cause) {
    if (stopped !== worker) return;
    stopped.terminate();
    worker = undefined;
    for (const ticket of pending.keys()) settle(ticket);
    document.dispatchEvent(new CustomEvent("scry-crash", { detail: cause }));
  }

  return {
    /**
     * Resolves to nothing if the request is released or the worker stops.
     * @param {number} ticket
     * @param {Uint8Array} request
     * @param {(Blob | undefined)[]} blobs
     * @param {OnProgress} onProgress
     */
    ask: (ticket, request, blobs, onProgress) =>
      new Promise((resolve) => {
        pending.set(ticket, { resolve, onProgress });
        (worker ??= spawn()).postMessage({ ticket, request, blobs });
      }),

    /** @param {number} ticket */
    release(ticket) {
      settle(ticket);
      worker?.postMessage({ ticket });
    },
  };
}
