// Runs the manual's `js` and `sh` examples. tests/browser/docs.test.js has its `html` and its links to the page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { python } from "../../scripts/python/environment.js";
import { root } from "../../scripts/shell.js";
import { COMMAND, serveSite } from "../support/command.js";
import { scratchFolder } from "../support/folder.js";
// For the folder in which it has models kept.
import "../support/language.js";
import { EXAMPLES, examplesIn, PAGES } from "../support/manual.js";
import { head } from "../support/reference.js";
import { found, read } from "../support/sources.js";

// A reader's project: the package is installed, the bundled tables are at hand, and so are the files that examples name.
const project = scratchFolder();
const bin = join(project, "node_modules", ".bin");
cpSync(join(root, "www", "data"), project, { recursive: true });
for (const folder of [bin, join(project, "class")]) mkdirSync(folder, { recursive: true });
symlinkSync(root, join(project, "node_modules", "evenhand"));
symlinkSync(COMMAND, join(bin, "evenhand"));
for (const name of ["marks.csv", "class/ada.csv", "class/bo.csv"])
  writeFileSync(join(project, name), "sex,passed,score\nF,1,0.9\nF,0,0.2\nF,1,0.4\nM,1,0.7\nM,0,0.6\nM,0,0.1\n");
// An example may take `csv` as given: it is then the start of Adult.
writeFileSync(join(project, "given.cjs"), `globalThis.csv = ${JSON.stringify(head("adult.csv", 2000))};`);

const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, NO_COLOR: "1" };
const run = (program, ...words) => execFileSync(program, words, { cwd: project, env, encoding: "utf8" });

/** A line such as `result.p; // 0.001` states a value. */
const STATED = /^([\w.[\]]+); \/\/ (.*)$/gm;

for (const { place, code } of examplesIn("js")) {
  test(`the program at ${place} runs, and gives any values that it states`, () => {
    const program = code.replace(STATED, "console.log(JSON.stringify($1));");
    const printed = run(process.execPath, "--require", "./given.cjs", "--input-type=module", "--eval", program);
    assert.doesNotMatch(printed, /undefined|NaN/);
    const stated = [...code.matchAll(STATED)].flatMap(([, , comment]) => comment.match(/"[^"]*"|-?\d+(\.\d+)?/g) ?? []);
    assert.deepEqual(
      stated.filter((value) => !printed.includes(value)),
      [],
      printed,
    );
  });
}

const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

for (const { place, code } of examplesIn("sh")) {
  test(`the commands at ${place} run`, async (t) => {
    for (const line of code
      .replaceAll("\\\n", "")
      .replace(/(^|\s+)#.*/gm, "")
      .match(/.+/g)) {
      const script = /^npm (?:run )?(\S+)/.exec(line)?.[1];
      if (script) {
        // These are too slow to run here. tests/release/install.test.js installs and starts.
        assert.ok(script in scripts || ["install", "pack"].includes(script), line);
      } else if (line === "evenhand") {
        const server = await serveSite(join(bin, "evenhand"));
        t.after(server.stop);
        assert.match(await (await fetch(server.url)).text(), /<title>evenhand/);
      } else {
        run("sh", "-c", line);
      }
    }
  });
}

for (const { place, code } of examplesIn("python")) {
  test(`the Python at ${place} prints what it says`, {
    skip: !existsSync(python) && "`npm test` installs Python",
  }, () => {
    assert.equal(run(python, "-c", code).trim(), /# (.*)\s*$/.exec(code)[1]);
  });
}

test("no example is in a language that would go unrun", () => {
  // tests/api/course.test.js and tests/browser/homework.test.js make the Markdown and the YAML.
  const known = ["js", "sh", "python", "html", "text", "markdown", "yaml"];
  assert.deepEqual(
    EXAMPLES.filter(({ language }) => !known.includes(language)).map(({ place }) => place),
    [],
  );
  assert.ok(known.every((language) => examplesIn(language).length > 0));
});

test("the API's first example finds the bias that it plants", () => {
  const { code } = examplesIn("js").find(({ place }) => place.startsWith("docs/api.md"));
  const [gap, p] = run(process.execPath, "--input-type=module", "--eval", code).split(" ").map(Number);
  assert.ok(gap > 0.1 && p < 0.01, `${gap}, ${p}`);
});

test("every link in the manual leads to a file", () => {
  const targets = PAGES.flatMap(({ path, text }) =>
    Array.from(text.replace(/`[^`\n]+`/g, "").matchAll(/\]\((?!http|#)([^)#]+)/g), ([, target]) =>
      join(root, dirname(path), target),
    ),
  );
  assert.deepEqual(
    targets.filter((target) => !existsSync(target)),
    [],
  );
});

test("every link to a heading in the manual finds it", () => {
  // As GitHub makes an anchor from a heading.
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-");
  const pages = [...PAGES, { path: "CHANGELOG.md", text: read("CHANGELOG.md") }];
  const anchors = new Set(
    pages.flatMap(({ path, text }) => found(text, /^#+ (.*)/gm).map((heading) => `${join(path)}#${slug(heading)}`)),
  );
  const links = pages.flatMap(({ path, text }) =>
    Array.from(text.replace(/`[^`\n]+`/g, "").matchAll(/\]\(([\w./-]+\.md)?(#[^)]+)\)/g), ([, page, anchor]) =>
      page ? join(dirname(path), page) + anchor : join(path) + anchor,
    ),
  );
  assert.ok(links.length > 0);
  assert.deepEqual(
    links.filter((link) => !anchors.has(link)),
    [],
  );
});
