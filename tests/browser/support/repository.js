// A folder as the Hub would describe it: a commit, and files with git and LFS hashes.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const LFS_FILE = /\.(parquet|png|jpe?g|webp|zip|gz)$/;

export function readRepository(folder) {
  const paths = readdirSync(folder, { recursive: true }).sort();
  const files = paths
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => describe(path, readFileSync(join(folder, path))));
  return { files, sha: hash("sha1", ...files.map((file) => file.path + file.oid)) };
}

/** The `siblings` of the revision API. */
export function siblings(files, withBlobs) {
  return files.map(({ path, size, oid, lfs }) => ({
    rfilename: path,
    ...(withBlobs && {
      blobId: oid,
      size,
      lfs: lfs && { sha256: lfs.oid, size, pointerSize: lfs.pointerSize },
    }),
  }));
}

/** The tree API's entries under a folder. */
export function tree(files, folder, recursive) {
  const prefix = folder ? `${folder}/` : "";
  const entries = new Map();
  for (const { path, size, oid, lfs, xetHash } of files.filter((file) => file.path.startsWith(prefix))) {
    const parts = path.slice(prefix.length).split("/");
    for (let depth = 1; depth <= (recursive ? parts.length : 1); depth++) {
      const name = prefix + parts.slice(0, depth).join("/");
      const directory = { type: "directory", path: name, size: 0, oid: hash("sha1", name) };
      entries.set(name, name === path ? { type: "file", path, size, oid, lfs, xetHash } : directory);
    }
  }
  return [...entries.values()];
}

function describe(path, bytes) {
  const size = bytes.length;
  if (!LFS_FILE.test(path)) return { path, bytes, size, oid: gitHash(bytes) };
  const oid = hash("sha256", bytes);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${size}\n`;
  const lfs = { oid, size, pointerSize: pointer.length };
  return { path, bytes, size, oid: gitHash(pointer), lfs, xetHash: hash("sha256", "xet", oid) };
}

function gitHash(content) {
  return hash("sha1", `blob ${content.length}\0`, content);
}

export function hash(algorithm, ...parts) {
  return parts.reduce((state, part) => state.update(part), createHash(algorithm)).digest("hex");
}
