// The site's service worker.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { SERVICE_WORKER, writeServiceWorker } from "../../scripts/precache.js";
import { root } from "../../scripts/shell.js";
import { goTo, launch, PROJECTOR, settled, visit } from "../support/browser.js";
import { serveSite } from "../support/command.js";
import { scratchFolder } from "../support/folder.js";
import { host } from "../support/host.js";

const DIST = join(root, "dist");
const WITH_WORKERS = { ...PROJECTOR, serviceWorkers: "allow" };

const browser = await launch();
after(() => browser.close());

function copyOfDist() {
  const folder = scratchFolder();
  cpSync(DIST, folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}

const assetsOf = (site) => readdirSync(join(site, "assets")).map((name) => `assets/${name}`);

/** Replaces a site with a version whose scripts and styles all have new names, and whose page says “next”. */
function publishNext(site) {
  const code = assetsOf(site).filter((file) => /\.(js|css)$/.test(file));
  const names = new RegExp(code.map((file) => file.slice("assets/".length)).join("|"), "g");
  const renamed = (text) => text.replace(names, "next-$&");
  for (const file of [...code, "index.html"]) {
    const text = readFileSync(join(site, file), "utf8");
    rmSync(join(site, file));
    writeFileSync(join(site, renamed(file)), renamed(text).replace("<body>", '<body data-version="next">'));
  }
  writeServiceWorker(site, readFileSync(join(site, SERVICE_WORKER), "utf8").replace(/.*\n/, ""));
}

const versionOf = (page) => page.locator("body").getAttribute("data-version");
const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

/** Whatever is loaded after this has come from the service worker. */
async function cutOff(server, page) {
  server.stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
}

async function auditsAnExample(page) {
  await goTo(page, "#lab?v=1&example=compas");
  await page.locator(".verdict").first().waitFor();
}

test("under a sub-path, one look at the cover makes all of the site work with the server stopped", async (t) => {
  const site = join(DIST, "site");
  const server = await host({ "/my%20course/week-3/": site });
  t.after(server.stop);
  const base = `${server.origin}/my%20course/week-3/`;
  const { page, context, errors } = await visit(browser, base, WITH_WORKERS);
  await isKept(page);
  await cutOff(server, page);

  await auditsAnExample(page);
  const files = readdirSync(site, { recursive: true }).filter(
    (file) => !["assets", "embed.js", "evenhand.html", SERVICE_WORKER].includes(file),
  );
  const sizesOf = (files) => Promise.all(files.map(async (file) => (await (await fetch(file)).blob()).size));
  assert.deepEqual(
    await page.evaluate(sizesOf, files),
    files.map((file) => readFileSync(join(site, file)).length),
  );
  await page.close();

  const later = await context.newPage();
  await later.goto(`${base}index.html?from=mail#/gap-null`);
  await later.getByRole("img", { name: /^Null distribution/ }).waitFor();
  const [speaker] = await Promise.all([context.waitForEvent("page"), later.keyboard.press("s")]);
  await speaker.locator("section.present#gap-null .caption").waitFor();
  assert.deepEqual(errors, []);
  await context.close();
});

test("a new version shows at once, breaks no open tab, and clears its own old files alone", async (t) => {
  const site = join(copyOfDist(), "site");
  const server = await host({ "/course/advanced/": join(DIST, "site"), "/course/": site });
  t.after(server.stop);
  const base = `${server.origin}/course/`;
  const { page: neighbour, context, errors } = await visit(browser, `${base}advanced/`, WITH_WORKERS);
  await isKept(neighbour);
  await neighbour.evaluate(async (base) => {
    for (const name of ["other", `workbox-precache-v2-${base}other/`]) await (await caches.open(name)).add("/other");
  }, base);
  const cached = () =>
    neighbour.evaluate(async () => {
      const urlsIn = async (name) => (await (await caches.open(name)).keys()).map(({ url }) => url).sort();
      return Object.fromEntries(
        await Promise.all((await caches.keys()).map(async (name) => [name, await urlsIn(name)])),
      );
    });
  const others = await cached();

  const old = await context.newPage();
  const fresh = await context.newPage();
  await old.goto(base);
  await isKept(old);
  publishNext(site);
  await fresh.goto(base);
  assert.equal(await versionOf(fresh), "next");
  const registration = await neighbour.evaluateHandle((base) => navigator.serviceWorker.getRegistration(base), base);
  await neighbour.waitForFunction(({ waiting }) => waiting, registration, { polling: 100 });
  await cutOff(server, fresh);
  for (const page of [old, fresh]) {
    await page.bringToFront();
    await auditsAnExample(page);
    await page.close();
  }

  await neighbour.waitForFunction(({ waiting, active }) => !waiting && active.state === "activated", registration);
  const { [`evenhand ${base}`]: own, ...rest } = await cached();
  assert.deepEqual(rest, others);
  assert.deepEqual(
    own.map((url) => url.slice(base.length).split("?")[0]),
    [...assetsOf(site), "index.html", "notices.txt"].sort(),
  );
  await neighbour.goto(base);
  assert.equal(await versionOf(neighbour), "next");
  assert.deepEqual(errors, []);
  await context.close();
});

test("after a rebuild, the command's server shows the new build at the first reload", async (t) => {
  const dist = copyOfDist();
  const server = await serveSite(join(dist, "package", "cli.js"));
  t.after(server.stop);
  const { page, context, errors } = await visit(browser, server.url, WITH_WORKERS);
  await isKept(page);
  publishNext(join(dist, "site"));
  await page.reload();
  assert.equal(await versionOf(page), "next");
  await auditsAnExample(page);
  assert.deepEqual(errors, []);
  await context.close();
});

test("it is registered only once the first slide is drawn, and never by the single file, a frame or an embed", async (t) => {
  const server = await host({ "/dist/": DIST, "/examples/": join(root, "examples") });
  t.after(server.stop);
  const { page, context } = await visit(browser, server.origin, WITH_WORKERS);
  await context.addInitScript(() => {
    navigator.serviceWorker.register = async () => {
      top.registered = true;
    };
  });
  await page.clock.install();
  const registersWithin = async (seconds) => {
    await page.clock.runFor(1000 * seconds);
    return page.evaluate(() => window.registered === true);
  };

  await page.setContent('<iframe src="/dist/site/#lab"></iframe>');
  await page.frameLocator("iframe").getByLabel("Your table").waitFor();
  assert.equal(await registersWithin(30), false);
  for (const path of ["/dist/evenhand.html#/admissions", "/examples/page.html"]) {
    await page.goto(server.origin + path);
    await page.locator(".figure").waitFor();
    assert.equal(await registersWithin(30), false, path);
  }

  const held = new Promise((resolve) => page.route("**/page-*.wasm", resolve));
  await page.goto(`${server.origin}/dist/site/#/admissions`);
  const download = await held;
  assert.equal(await registersWithin(5), false);
  await download.continue();
  await settled(page);
  assert.equal(await registersWithin(2), true);
  await context.close();
});
