// The module that the build generates from `src/bin/worker.rs`.
export default function init(): Promise<unknown>;
export function answer(request: string, blobs: Blob[], onProgress: (step: string) => void): Promise<unknown>;
