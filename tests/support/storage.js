// The browser's storage: breaking it, reading it as another page could, and filling it as a release did.
import { settled } from "./browser.js";
import { sample } from "./course.js";

/** Scripts for `addInitScript`. */
export const BROKEN = {
  blocked: () => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["indexedDB", "sessionStorage", "localStorage"]) Object.defineProperty(window, name, { get });
  },
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("No room", "QuotaExceededError");
    };
  },
};

export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await settled(page);
  return page;
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** Answers the question that `action` brings up, and gives its text. */
export async function answering(page, isYes, action) {
  const asked = page.waitForEvent("dialog").then(async (dialog) => {
    await (isYes ? dialog.accept() : dialog.dismiss());
    return dialog.message();
  });
  await action();
  return asked;
}

/** Every key and value that this page can read, as text. Bytes and base64 are also given decoded. */
export const readableBy = (page) =>
  page.evaluate(async () => {
    const answer = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const found = [{ ...localStorage }, { ...sessionStorage }, history.state, window.name, window.overheard];
    for (const { name } of await indexedDB.databases()) {
      const database = await answer(indexedDB.open(name));
      for (const storeName of database.objectStoreNames) {
        const store = database.transaction(storeName).objectStore(storeName);
        found.push(await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]));
      }
      database.close();
    }
    const text = JSON.stringify(found, (_, value) => {
      if (value instanceof Map) return [...value];
      return value instanceof Uint8Array ? new TextDecoder().decode(value) : value;
    });
    const unpacked = text.match(/(?:[A-Za-z\d+/]{4}){6,}/g)?.map(atob);
    return text + unpacked;
  });

/** The keys of the database's rows. */
export const storedKeys = (page) =>
  page.evaluate(async () => {
    const answer = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await answer(indexedDB.open("evenhand"));
    return answer(database.transaction("rows").objectStore("rows").getAllKeys()).finally(() => database.close());
  });

/** Writes the databases that a release left after a visit to each of its pages. By default, release 0.2. */
export const fillAsRelease = (page, file = "browser-1.json") =>
  page.evaluate(async (json) => {
    const revive = (_, value) => {
      if (value?.$map) return new Map(value.$map);
      if (value?.$base64) return Uint8Array.from(atob(value.$base64), (letter) => letter.charCodeAt(0));
      return value?.$bytes === undefined ? value : new TextEncoder().encode(value.$bytes);
    };
    for (const [name, stores] of Object.entries(JSON.parse(json, revive))) {
      const request = indexedDB.open(name, 1);
      request.onupgradeneeded = () => {
        for (const [storeName, { keyPath, records }] of Object.entries(stores)) {
          const store = request.result.createObjectStore(storeName, { keyPath });
          for (const [key, value] of records) store.put(value, keyPath ? undefined : key);
        }
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
      request.result.close();
    }
  }, sample(file));
