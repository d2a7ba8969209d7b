// A plain static host: no Range, no special headers. As a Space, it has the quirks of Hugging Face's.
import { readFile } from "node:fs/promises";
import { extname, join, resolve, sep } from "node:path";
import { text } from "node:stream/consumers";
import { listen, send } from "./server.js";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webp": "image/webp",
};
const UNKNOWN_TYPE = "application/octet-stream";
const ANY_ORIGIN = { "Access-Control-Allow-Origin": "*" };
const INJECTED = '<script>window.huggingface={variables:{"SPACE_CREATOR_USER_ID":"0"}};</script>';
const SANDBOX =
  "allow-downloads allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox allow-same-origin " +
  "allow-scripts allow-storage-access-by-user-activation";

/** Serves `folder` under `base`, which starts and ends with a slash. `cors` lets other origins read it. */
export async function startSite(folder, { base = "/", cors = false, space = false, port = 0 } = {}) {
  const root = resolve(folder);
  const requests = [];
  const site = await listen(serveSite, port);
  const url = site.origin + base;
  const others = space ? [await listen(serveCdn), await listen(serveParent)] : [];
  const [cdn, parent] = others;

  return {
    origin: site.origin,
    url,
    /** In a Space, the page that frames the site. Its host name makes the frame cross-site. */
    parentUrl: parent?.origin.replace("127.0.0.1", "localhost").concat("/"),
    /** Each is `{ method, url, path, headers, body }`. */
    requests,
    close: () => Promise.all([site, ...others].map((server) => server.close())),
  };

  async function serveSite(request, response, { href, pathname, search }) {
    const { method, headers } = request;
    requests.push({ method, url: href, path: pathname, headers, body: await text(request) });
    if (space && pathname === base) return send(response, 302, { Location: `${base}index.html${search}` });
    const path = !space && pathname.endsWith("/") ? `${pathname}index.html` : pathname;
    const extension = extname(path);
    if (space && extension === ".wasm") return send(response, 302, { Location: cdn.origin + path });
    const shared = cors ? ANY_ORIGIN : {};
    let body = await read(path);
    if (!body) return send(response, 404, shared, "Not found");
    if (space && extension === ".html") body = String(body).replace("<head>", `<head>${INJECTED}`);
    send(response, 200, { "Content-Type": TYPES[extension] ?? UNKNOWN_TYPE, ...shared }, body);
  }

  async function serveCdn(request, response, { pathname }) {
    const body = await read(pathname);
    send(response, body ? 200 : 404, { "Content-Type": UNKNOWN_TYPE, ...ANY_ORIGIN }, body);
  }

  function serveParent(request, response) {
    send(response, 200, { "Content-Type": TYPES[".html"] }, spaceParentPage(url));
  }

  async function read(pathname) {
    const file = join(root, decodeURIComponent(pathname.slice(base.length)));
    if (pathname.startsWith(base) && file.startsWith(root + sep))
      return readFile(file).catch(() => undefined);
  }
}

/** Hands its query and hash to the frame once, keeps the frame's `messages`, and shows those in its URL. */
export function spaceParentPage(siteUrl) {
  return `<!doctype html>
<html lang="en">
<title>Space</title>
<link rel="icon" href="data:,">
<iframe title="Space" sandbox="${SANDBOX}" allow="clipboard-read; clipboard-write; fullscreen"
  style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>
<script>
  const frame = document.querySelector("iframe");
  frame.src = ${JSON.stringify(siteUrl)} + location.search + location.hash;
  window.messages = [];
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    messages.push(data);
    const url = new URL(location);
    url.search = data?.queryString ?? url.search;
    url.hash = data?.hash ?? url.hash;
    history.replaceState(null, "", url);
  });
</script>`;
}
