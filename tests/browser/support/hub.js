// A loopback mock of the Hugging Face Hub and its CDN that serves a folder as one dataset.
// By hand: node tests/browser/support/hub.js FOLDER [PORT]
import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Faults } from "./faults.js";
import { hash, readRepository, siblings, tree } from "./repository.js";
import { listen, send } from "./server.js";

export const OFFICIAL_REPO = "Scrymore/scry-design-diff-eval";
const HUB_EXPOSED =
  "X-Repo-Commit,X-Request-Id,X-Error-Code,X-Error-Message,X-Total-Count,ETag,Link,Accept-Ranges," +
  "Content-Range,X-Linked-Size,X-Linked-ETag,X-Xet-Hash";
const CDN_EXPOSED = "Content-Range,Accept-Ranges,ETag";
const SIGNATURE_SECONDS = 3600;
const REPO = "(?<repo>[^/]+/[^/]+)";
const REVISION_AND_PATH = "(?<revision>[^/]+)(?:/(?<path>.*))?";
const ROUTES = [
  `/api/datasets/${REPO}`,
  `/api/datasets/${REPO}/(?<action>revision|tree)/${REVISION_AND_PATH}`,
  `/api/(?<action>resolve-cache)/datasets/${REPO}/${REVISION_AND_PATH}`,
  `/datasets/${REPO}/(?<action>resolve)/${REVISION_AND_PATH}`,
].map((pattern) => new RegExp(`^${pattern}$`));

export async function startHub(folder, { repo = OFFICIAL_REPO, port = 0, pageSize = 1000 } = {}) {
  const { files, sha } = readRepository(folder);
  const faults = new Faults();
  const requests = [];
  const secret = randomUUID();
  const sign = (path, expires, range) => hash("sha256", [secret, path, expires, range].join("\n"));
  const cdn = await listen(logged("cdn", serveCdn));
  const hub = await listen(logged("hub", serveHub), port);

  return {
    origin: hub.origin,
    cdnOrigin: cdn.origin,
    /** The dataset's page, which is a SOURCE. */
    url: `${hub.origin}/datasets/${repo}`,
    repo,
    sha,
    /** Each is `{ server, method, url, path, headers, body, status, bytes, fault }`. */
    requests,
    bytesSent: () => requests.reduce((sum, entry) => sum + entry.bytes, 0),
    fail: (kind, options) => faults.add(kind, options),
    heal: () => faults.clear(),
    close: () => Promise.all([hub.close(), cdn.close()]),
  };

  function logged(server, serve) {
    return async (request, response, url) => {
      const { method, headers } = request;
      const entry = { server, method, url: url.href, path: decodeURIComponent(url.pathname), headers };
      requests.push(Object.assign(entry, { body: await text(request), status: 0, bytes: 0 }));
      const exchange = { entry, response, url, strikes: (kind) => faults.strikes(kind, entry) };
      if (exchange.strikes("offline")) response.destroy();
      else if (method === "OPTIONS" && exchange.strikes("preflight")) reply(exchange, 403);
      else if (server === "hub" && method !== "OPTIONS" && exchange.strikes("429")) limitRate(exchange);
      else {
        allowOrigin(exchange);
        if (method === "OPTIONS") allowPreflight(exchange);
        else if (method === "GET" || method === "HEAD") serve(exchange);
        else reply(exchange, 405);
      }
    };
  }

  function serveHub(exchange) {
    const route = parseRoute(exchange.url.pathname);
    if (!route) return refuse(exchange, 404, undefined, "Sorry, we can't find the page you are looking for.");
    if (route.repo !== repo || exchange.strikes("401")) {
      return refuse(exchange, 401, undefined, "Invalid username or password.");
    }
    const listing = route.action === "revision" || route.action === "tree";
    if (!["main", sha].includes(route.revision) || (listing && exchange.strikes("404"))) {
      return refuse(exchange, 404, "RevisionNotFound", "Invalid rev id");
    }
    if (route.action === "tree") return serveTree(exchange, route.path);
    if (route.action === "revision") {
      return replyJson(exchange, 200, { id: repo, sha, siblings: siblings(files, flag(exchange, "blobs")) });
    }
    const file = files.find((file) => file.path === route.path);
    if (!file || exchange.strikes("404")) return refuse(exchange, 404, "EntryNotFound", "Entry not found");
    exchange.response.setHeader("X-Repo-Commit", sha);
    if (route.action === "resolve-cache") download(exchange, file);
    else redirect(exchange, file);
  }

  function serveTree(exchange, path) {
    const entries = tree(files, path, flag(exchange, "recursive"));
    if (entries.length === 0) return refuse(exchange, 404, "EntryNotFound", "Entry not found");
    const start = Number(exchange.url.searchParams.get("cursor"));
    const end = start + (flag(exchange, "expand") ? Math.min(50, pageSize) : pageSize);
    const next = new URL(exchange.url);
    next.searchParams.set("cursor", end);
    const headers = end < entries.length ? { Link: `<${next}>; rel="next"` } : {};
    replyJson(exchange, 200, entries.slice(start, end), headers);
  }

  function redirect(exchange, file) {
    const path = file.path.split("/").map(encodeURIComponent).join("/");
    if (!file.lfs) {
      return reply(exchange, 307, { Location: `/api/resolve-cache/datasets/${repo}/${sha}/${path}` });
    }
    const expires = Math.floor(Date.now() / 1000) + SIGNATURE_SECONDS;
    const range = exchange.entry.headers.range ?? "";
    const query = new URLSearchParams({ expires, range, signature: sign(file.path, expires, range) });
    reply(exchange, 302, {
      Location: `${cdn.origin}/${path}?${query}`,
      "Accept-Ranges": "bytes",
      "X-Linked-Size": file.size,
      "X-Linked-ETag": `"${file.lfs.oid}"`,
      "X-Xet-Hash": file.xetHash,
    });
  }

  function serveCdn(exchange) {
    const file = files.find((file) => `/${file.path}` === exchange.entry.path);
    const { expires, range, signature } = Object.fromEntries(exchange.url.searchParams);
    const deny = (reason) => reply(exchange, 403, {}, `Auth failed: ${reason}`);
    if (!file || signature !== sign(file.path, expires, range)) deny("invalid signature");
    else if (Number(expires) < Date.now() / 1000 || exchange.strikes("expired")) deny("expired");
    else if (range && range !== exchange.entry.headers.range) deny("invalid range");
    else download(exchange, file);
  }
}

function parseRoute(pathname) {
  for (const route of ROUTES) {
    const match = route.exec(pathname);
    if (!match) continue;
    const { repo, action = "revision", revision = "main", path = "" } = match.groups;
    return { repo, action, revision: decodeURIComponent(revision), path: decodeURIComponent(path) };
  }
}

function download(exchange, file) {
  const { entry, response, strikes } = exchange;
  const headers = { "Accept-Ranges": "bytes", ETag: `"${file.xetHash ?? file.oid}"` };
  if (entry.headers.range && strikes("refuse-range")) return reply(exchange, 403, {}, "Ranges are refused");
  const range = parseRange(entry.headers.range, file.size);
  let [status, body] = [200, file.bytes];
  if (range && !strikes("ignore-range")) {
    if (range.first > range.last) return reply(exchange, 416, { "Content-Range": `bytes */${file.size}` });
    headers["Content-Range"] = `bytes ${range.first}-${range.last}/${file.size}`;
    [status, body] = [206, body.subarray(range.first, range.last + 1)];
  }
  if (strikes("corrupt")) body = body.map((byte) => byte ^ 0x5a);
  const cut = strikes("cut");
  if (!cut && !strikes("stall")) return reply(exchange, status, headers, body);

  const half = body.subarray(0, Math.floor(body.length / 2));
  Object.assign(entry, { status, bytes: half.length });
  response.writeHead(status, { ...headers, "Content-Length": body.length });
  response.write(half, () => cut && response.destroy());
}

/** Anything but a single range gets the whole file, as it can from the real CDN. */
function parseRange(header, size) {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? "") ?? [];
  if (first) return { first: Number(first), last: Math.min(last ? Number(last) : size, size - 1) };
  if (last) return { first: Math.max(size - Number(last), 0), last: size - 1 };
}

function allowOrigin({ entry, response }) {
  const isHub = entry.server === "hub";
  response.setHeader("Access-Control-Allow-Origin", (isHub && entry.headers.origin) || "*");
  response.setHeader("Access-Control-Expose-Headers", isHub ? HUB_EXPOSED : CDN_EXPOSED);
  if (isHub) response.setHeader("Vary", "Origin").setHeader("Access-Control-Max-Age", 86400);
}

function allowPreflight(exchange) {
  reply(exchange, 200, {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": exchange.entry.headers["access-control-request-headers"] ?? "",
  });
}

function limitRate(exchange) {
  const [bucket, quota] = exchange.entry.path.includes("/resolve") ? ["resolvers", 3000] : ["api", 500];
  reply(exchange, 429, {
    RateLimit: `"${bucket}";r=0;t=0`,
    "RateLimit-Policy": `"fixed window";"${bucket}";q=${quota};w=300`,
  });
}

function flag({ url }, name) {
  return /^(true|1)$/i.test(url.searchParams.get(name));
}

function refuse(exchange, status, code, error) {
  replyJson(exchange, status, { error }, { "X-Error-Message": error, ...(code && { "X-Error-Code": code }) });
}

function replyJson(exchange, status, value, headers = {}) {
  reply(exchange, status, { "Content-Type": "application/json", ...headers }, JSON.stringify(value));
}

function reply({ entry, response }, status, headers = {}, body = "") {
  Object.assign(entry, { status, bytes: entry.method === "HEAD" ? 0 : Buffer.byteLength(body) });
  send(response, status, headers, body);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port = 0] = process.argv.slice(2);
  if (!folder) {
    console.error("Usage: node tests/browser/support/hub.js FOLDER [PORT]");
    process.exit(2);
  }
  console.log((await startHub(folder, { port: Number(port) })).url);
}
