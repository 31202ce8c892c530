// Starts the service worker, which downloads the whole site, once the first view no longer needs the network.

/** Milliseconds between looks at the page. */
const PAUSE = 1000;
/** A view that computes for this many looks has long had its files. */
const MAX_CHECKS = 20;

export async function cacheForOffline(): Promise<void> {
  // A frame belongs to someone else's page.
  if (parent !== window) return;
  for (let look = 0; look < MAX_CHECKS; look++) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    if (document.querySelector("main :is(h1, h2)") && !document.querySelector("[aria-busy=true]")) break;
  }
  try {
    await navigator.serviceWorker.register("service-worker.js");
  } catch {
    // Plain HTTP and some private windows allow no service worker. The site then works as long as it is online.
  }
}
