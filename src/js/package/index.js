// The wasm module travels as text, so Node, a bare browser and every bundler load it the same way.
import initialize, { evaluate } from "./bindings.js";
import gzippedWasm from "./wasm.js";

let ready;

export function score(dataset, run, options) {
  return call(dataset, [run], options);
}

export function compare(dataset, base, other, options) {
  return call(dataset, [base, other], options);
}

async function call(dataset, runs, options) {
  await (ready ??= start());
  return evaluate(dataset, runs, options);
}

async function start() {
  const text = atob(gzippedWasm);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  await initialize({ module_or_path: await new Response(stream).arrayBuffer() });
}
