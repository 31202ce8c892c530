// What must hold of the package in someone else's project, however it got there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { build, createServer, preview } from "vite";
import { root } from "../../scripts/shell.js";
import { launch, visit } from "./browser.js";
import { serveSite } from "./command.js";
import { scratchFolder } from "./folder.js";

/** A user's shell: without what npm gave this test, and without the toolchain that set-up put on PATH. */
export const USER = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(lifecycle|package|command|config_local)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((path) => !path.startsWith(root))
    .join(delimiter),
};

const WITHOUT_RUST = {
  ...USER,
  PATH: USER.PATH.split(delimiter)
    .filter((path) => !/cargo|rust/.test(path))
    .join(delimiter),
};

export const run = (cwd, [program, ...words], env = WITHOUT_RUST) =>
  execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** The address that a starting server prints. */
export async function addressFrom(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /^evenhand is at (\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  assert.fail("It ended without an address");
}

/** A new project, with one thing installed. */
export function projectWith(words, env) {
  const project = scratchFolder();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, ["npm", "install", "--no-audit", ...words], env);
  return project;
}

const PROGRAM = `import { permutationTest, simulate } from "evenhand";
const { csv } = await simulate({ rows: 200, seed: 1 });
const result = await permutationTest(csv, { group: "group", outcome: "outcome", prediction: "prediction", seed: 1, threads: 2 });
const answer = JSON.stringify([result.p, result.null[999]]);`;

export function testInstalled(project) {
  const write = (name, text) => writeFileSync(join(project, name), text);
  write("node.js", `${PROGRAM}\nconsole.log(answer);`);
  const inNode = run(project, [process.execPath, "node.js"]).trim();

  test("it works in Node, as a module and as a command", async (t) => {
    assert.ok(JSON.parse(inNode).every((value) => value > 0));
    write("table.csv", "g,p\na,1\nb,0\n");
    const command = join(project, "node_modules", ".bin", "evenhand");
    assert.match(
      run(project, [command, "audit", "table.csv", "--group", "g", "--prediction", "p"]),
      /Used 2 of 2 rows/,
    );
    const server = await serveSite(command);
    t.after(server.stop);
    assert.match(await (await fetch(server.url)).text(), /<title>evenhand/);
  });

  test("its command makes a course that opens from disk", async (t) => {
    cpSync(join(root, "examples", "course"), project, { recursive: true });
    run(project, [join(project, "node_modules", ".bin", "evenhand"), "course", "course.md", "--out", "course.html"]);
    const browser = await launch();
    t.after(() => browser.close());
    const { page, errors } = await visit(browser, `${pathToFileURL(join(project, "course.html"))}#/the-audit`);
    await page.locator("#the-audit .caption", { hasText: /a gap of [\d.]+ points/ }).waitFor();
    assert.deepEqual(errors, []);
  });

  test("it has the single file and the notices", () => {
    const read = (...path) => readFileSync(join(project, "node_modules", "evenhand", "dist", ...path), "utf8");
    const script = gunzipSync(Buffer.from(/id="packed-script">([^<]+)/.exec(read("evenhand.html"))[1], "base64"));
    for (const text of [script, read("package", "notices.txt")]) assert.ok(text.includes("nalgebra "));
  });

  test("its types check strictly, and catch a wrong option", () => {
    write(
      "typed.ts",
      `${PROGRAM}\nexport const low: number = result.pInterval.low + answer.length;\n// @ts-expect-error\nawait simulate({ link: "cubic" });`,
    );
    const compilerOptions = { strict: true, noEmit: true, module: "NodeNext", target: "ES2022", types: [] };
    write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["typed.ts"] }));
    assert.equal(run(project, [process.execPath, join(root, "node_modules", "typescript", "bin", "tsc")]), "");
  });

  test("it gives Node's answer in a Vite project, served and built", async (t) => {
    const browser = await launch();
    t.after(() => browser.close());
    write(
      "index.html",
      '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
    );
    write(
      "main.js",
      `${PROGRAM}\ndocument.body.append(Object.assign(document.createElement("output"), { textContent: answer }));`,
    );
    const address = { host: "127.0.0.1", port: 0 };
    const config = { root: project, configFile: false, logLevel: "error", server: address, preview: address };
    await build(config);
    for (const start of [async () => (await createServer(config)).listen(), () => preview(config)]) {
      const server = await start();
      try {
        const { page, context, errors } = await visit(browser, server.resolvedUrls.local[0]);
        assert.equal(await page.locator("output").textContent(), inNode);
        assert.deepEqual(errors, []);
        await context.close();
      } finally {
        await server.close();
      }
    }
  });
}
