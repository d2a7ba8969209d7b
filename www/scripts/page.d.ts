// The module that the build generates from `src/bin/page.rs`.
export default function init(): Promise<unknown>;
export function start(benchmark: string, ask: ReturnType<typeof import("./engine.js").startEngine>): void;
