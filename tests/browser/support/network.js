// Keeps a browser context on this machine, and stands in for huggingface.co.
import { LOCAL_HOSTS } from "./browsers.js";

export const OFFICIAL_HUB = "https://huggingface.co";

/**
 * Records every request of the context's pages and workers, and refuses those for other hosts.
 * Without `routing`, refusing is left to the browser's resolver.
 */
export async function guardNetwork(context, routing) {
  const requests = [];
  context.on("request", (request) => requests.push(request));
  if (routing) await context.route(isOutside, (route) => route.abort("internetdisconnected"));
  // The page asks the Hub for its default dataset by itself; intercepted, that is only an unreachable Hub.
  const isStray = (url) => isOutside(url) && !(routing && url.origin === OFFICIAL_HUB);
  return {
    requests,
    strays: () => requests.map((request) => request.url()).filter((url) => isStray(new URL(url))),
    answerOfficialHub: (hub) => context.route(`${OFFICIAL_HUB}/**`, (route) => forward(route, hub)),
  };
}

function isOutside(url) {
  return /^(http|ws)s?:$/.test(url.protocol) && !LOCAL_HOSTS.includes(url.hostname);
}

async function forward(route, hub) {
  const request = route.request();
  try {
    const response = await fetch(request.url().replace(OFFICIAL_HUB, hub.origin), {
      method: request.method(),
      headers: request.headers(),
      body: request.postDataBuffer(),
      redirect: "manual",
    });
    const headers = Object.fromEntries(response.headers);
    // Playwright would add the missing header; the browser would have failed the request.
    if (!headers["access-control-allow-origin"]) return await route.abort();
    // The request that follows a redirect is not routed, so it must name the mock itself.
    if (headers.location) headers.location = new URL(headers.location, hub.origin).href;
    if (headers.link) headers.link = headers.link.replace(hub.origin, OFFICIAL_HUB);
    await route.fulfill({
      status: response.status,
      headers,
      body: Buffer.from(await response.arrayBuffer()),
    });
  } catch {
    // The mock dropped the connection, or the page has closed.
    await route.abort().catch(() => {});
  }
}
