// The command's server.
import assert from "node:assert/strict";
import { get } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { evenhand, serveSite } from "../support/command.js";

const site = await serveSite();
after(site.stop);
const { hostname, port } = new URL(site.url);

/** Not `fetch`, which would tidy the path first. */
const status = (path, headers) =>
  new Promise((resolve, reject) =>
    get({ hostname, port, path, headers }, (response) => resolve(response.resume().statusCode)).on("error", reject),
  );

test("it listens on loopback, and says when its port is taken", () => {
  assert.equal(hostname, "127.0.0.1");
  const { status, stderr } = evenhand(["--port", port]);
  assert.deepEqual([status, /in use 127\.0\.0\.1/.test(stderr)], [1, true]);
});

test("it serves nothing outside the site", async () => {
  const outside = [
    "/../open.js",
    "/assets/../../../package.json",
    "/%2e%2e/package/cli.js",
    "/..%2fopen.js",
    "/..%5copen.js",
    "/..\\open.js",
    "/%252e%252e/open.js",
    "/index.html%00/../../open.js",
    `/${encodeURI(join(root, "package.json"))}`,
    "/assets/",
    "/%",
  ];
  for (const path of outside) assert.equal(await status(path), 404, path);
  assert.equal(await status("/"), 200);
});

test("it outlives a range that ends before it starts", async () => {
  assert.deepEqual([await status("/", { range: "bytes=9-2" }), await status("/")], [200, 200]);
});
