import type { Reply, Request } from "./worker-protocol.js";

export interface Thread {
  send(request: Request): void;
  /** In Node, only a busy thread keeps the process alive. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

/** What differs between browsers and Node. */
export interface Platform {
  cores(): number;
  spawn(source: string, receive: (reply: Reply) => void): Thread;
}

const sourceUrls = new Map<string, string>();

const browser: Platform = {
  cores: () => navigator.hardwareConcurrency || 1,
  spawn(source, receive) {
    // A classic worker from a blob is the one kind that also starts from a file on disk, or from another site's page.
    const url = sourceUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    sourceUrls.set(source, url);
    const worker = new Worker(url);
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      receive({ crash: event.message ?? "it could not be started" });
    };
    return { send: (request) => worker.postMessage(request), setBusy: () => {}, terminate: () => worker.terminate() };
  },
};

export let platform: Platform = browser;

export function usePlatform(replacement: Platform): void {
  platform = replacement;
}
