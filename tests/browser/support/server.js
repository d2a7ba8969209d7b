// What the mock servers share.
import { once } from "node:events";
import { createServer } from "node:http";

/** Serves `handle(request, response, url)` on loopback. */
export async function listen(handle, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      await handle(request, response, new URL(origin + request.url));
    } catch (error) {
      console.error(error);
      if (response.headersSent) response.destroy();
      else send(response, 500, {}, String(error));
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    return closed;
  };
  return { origin, close };
}

export function send(response, status, headers = {}, body = "") {
  response.writeHead(status, { "Content-Length": Buffer.byteLength(body), ...headers }).end(body);
}
