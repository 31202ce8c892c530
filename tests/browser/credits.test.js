import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { dataCredits, section } from "../../scripts/notices/index.js";
import { root } from "../../scripts/shell.js";
import { launch, SINGLE_FILE, visit } from "../support/browser.js";
import { serveSite } from "../support/command.js";
import { violations } from "../support/inspect.js";
import { read } from "../support/sources.js";

const browser = await launch();
const site = await serveSite();
after(() => Promise.all([browser.close(), site.stop()]));

const filesIn = (folder, ending) => readdirSync(join(root, folder)).filter((name) => name.endsWith(ending));
const notices = read("dist", "site", "notices.txt");
const titles = [...notices.matchAll(/^={80}\n(.*)/gm)].map(([, title]) => title);

test("the notices name every data file, every crate that left a path in a module, and the page's libraries", () => {
  const crates = filesIn("www/runtime/generated", ".wasm").flatMap((name) =>
    [...read("www", "runtime", "generated", name).matchAll(/crates\.io-\w+\/([\w-]+)-(\d+\.\d+\.\d+)/g)].map(
      ([, crate, version]) => `${crate} ${version}`,
    ),
  );
  assert.ok(crates.length > 0);
  const libraries = ["reveal.js", "lit", "katex", "valibot", "fflate", "sirv", "workbox-core", "source-sans-3"];
  const missing = [...new Set(crates), ...libraries].filter((name) => !titles.join().includes(`${name} `));
  assert.deepEqual([...missing, ...filesIn("www/data", ".csv").filter((name) => !notices.includes(name))], []);
  assert.ok(notices.includes(read("node_modules", "reveal.js", "LICENSE").trim()));
});

test("the package and embed.js carry them", () => {
  assert.equal(read("dist", "package", "notices.txt"), notices);
  const embed = read("dist", "site", "embed.js");
  // It gives each repeated paragraph once, by number. Written out again, it must have every word.
  const numbered = new Map();
  const paragraphs = embed
    .slice(embed.lastIndexOf("/*! Credits and licences"))
    .split(/\n\s*\n/)
    .map((paragraph) => {
      const [, number, text] = /^\[(\d+)\] (.*)/s.exec(paragraph) ?? [];
      if (number) numbered.set(number, text);
      return (
        text ?? paragraph.replace(/^\[The text of paragraph (\d+) above\.\]/, (_, earlier) => numbered.get(earlier))
      );
    });
  const words = (text) => text.trim().replace(/\s+/g, " ");
  assert.ok(words(paragraphs.join(" ")).includes(words(notices.replaceAll("*/", "* /"))));
});

test("the cover and the lab lead to them, served and from disk", async () => {
  for (const url of [site.url, `${SINGLE_FILE}#lab`]) {
    const { page, context, errors } = await visit(browser, url);
    await page.getByRole("link", { name: "Credits and licences" }).click();
    await page.getByText("Becker and Kohavi").waitFor();
    assert.deepEqual(await page.locator(".credits summary").allTextContents(), titles);
    assert.deepEqual([errors, await violations(page, "body")], [[], []]);
    await context.close();
  }
});

test("the data's credits survive CRLF line ends, and an empty section stops the build", () => {
  const text = dataCredits(read("www", "data", "README.md").replace(/\r?\n/g, "\r\n"));
  assert.match(text, /^source: Adult, .*: Becker and Kohavi/m);
  assert.ok(notices.includes(section({ title: "Data", text })));
  assert.throws(() => section({ title: "Data", text: dataCredits("# Data\r\n\r\n") }), /“Data” came out empty/);
});
