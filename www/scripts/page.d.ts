// The module that the build generates from `src/bin/page.rs`.
export default function init(options?: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function start(benchmark: string, ask: ReturnType<typeof import("./engine.js").startEngine>): void;
export function answer(request: string, blobs: Blob[], onProgress: (step: string) => void): Promise<unknown>;
export function causeOfTrap(): string;
export function compiled(): WebAssembly.Module;
