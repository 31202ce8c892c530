// Keeps the whole site for use offline. A new version takes over only once the old one's tabs have closed, since they
// may yet ask for its files.
import { PrecacheController } from "workbox-precaching";

declare const self: ServiceWorkerGlobalScope;
/** Written above this script by scripts/precache.js. */
declare const PRECACHE: { url: string; revision: string | null }[];

/** Milliseconds for which a poor network may hold up the page. */
const PATIENCE = 3000;

const { scope } = self.registration;
// Sites on one origin share their caches, so each copy of evenhand has its own, and touches no other.
const cacheName = `evenhand ${scope}`;
const precache = new PrecacheController({ cacheName });
precache.precache(PRECACHE);

/** From the host if it answers, so that a new version shows at once. */
async function latest(request: Request, file: string): Promise<Response> {
  const asked = fetch(request, { cache: "no-cache" });
  const kept = await precache.matchPrecache(file);
  if (!kept) return asked;
  return Promise.race([
    asked.then((response) => (response.status < 500 ? response : kept)).catch(() => kept),
    new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, kept)),
  ]);
}

/** An asset never changes. It is looked up in the cache, not in the list, since it may be the next version's. */
async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const file = request.url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  if (file.startsWith("assets/")) event.respondWith(asset(request));
  else if (PRECACHE.some(({ url }) => url === file)) event.respondWith(latest(request, file));
});

// The tab of the first visit is to work offline too.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
