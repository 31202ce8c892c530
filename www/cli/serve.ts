import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const LOOPBACK = "127.0.0.1";
const DEFAULT_PORT = 4173;

/** Serves the built site to this machine alone, and gives its address. With no port asked for, any free one will do. */
export async function serve(port: number | undefined): Promise<string> {
  // With `dev`, sirv looks for each file anew and has the browser ask each time, so a rebuild shows at once.
  const site = sirv(join(dirname(fileURLToPath(import.meta.url)), "..", "site"), { dev: true, etag: true });
  const server = createServer((request, response) => {
    // The site needs no ranges, and sirv would throw on one that ends before it starts.
    delete request.headers.range;
    site(request, response);
  });
  const listen = (at: number): Promise<unknown> => once(server.listen(at, LOOPBACK), "listening");
  await (port === undefined ? listen(DEFAULT_PORT).catch(() => listen(0)) : listen(port));
  const bound = server.address() as AddressInfo;
  return `http://${bound.address}:${bound.port}/`;
}
