// An editor compiles only what has changed, and must get what a whole compile gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";
import { generator } from "../support/random.js";

await importSource("api/node.ts");
const { compile } = await importSource("formats/course/compile.ts");
const { PartCache } = await importSource("formats/course/part-cache.ts");
const { compileHomework, readHeader } = await importSource("teaching/homework/compile.ts");
const { SIMULATED } = await importSource("teaching/homework/student-tables.ts");

const PARTS = [
  "# A chapter\n\nSee [the rate](#/rate) and [nothing](#/nothing).\n\nNote: Or [this](#/chance).",
  "## Rate\n\nIt is $\\frac{1}{$.\n\n@number 0.4 ± x",
  '## Rate\n<!-- .slide: id="chance" data-timing="soon" -->\n\n- [x] One\n- [ ] Two',
  "## Pictures\n\n![](here.png) ![](gone.png)\n\n@text",
  '## Figure\n\n<evenhand-audit table="loans"></evenhand-audit>',
  "## Women\n\nHow many?\n\n@number selection of Female",
  "Only words.",
  "@use rates simpson",
  "<!-- A comment. -->",
];
const FRONT_MATTERS = ["", "data:\n  loans: loans.csv\n", "confounder: none\n"].map(
  (text) => `---\ntitle: T\n${text}---`,
);
const FOLDERS = [["here.png"], ["here.png", "gone.png"]].map(
  (names) => new Map(names.map((name) => [name, Uint8Array.of(name.length)])),
);

/** A text and its files, after each of many random edits. */
function* drafts() {
  const random = generator(33);
  const place = ({ length }) => Math.floor(random() * length);
  const pick = (items) => items[place(items)];
  const parts = [...PARTS];
  let [front, files] = [FRONT_MATTERS[0], FOLDERS[0]];
  for (let edit = 0; edit < 150; edit++) {
    parts.splice(place(parts), 1);
    parts.splice(place(parts), 0, pick(PARTS) + pick(["", "", "\n\nMore.", "\n\n```"]));
    if (random() < 0.1) front = pick(FRONT_MATTERS);
    if (random() < 0.1) files = pick(FOLDERS);
    yield [`${front}\n\n${parts.join("\n\n---\n\n")}`, files];
  }
}

test("after any edits, a course has the slides, the files and the problems of a fresh compile", () => {
  const cache = new PartCache();
  for (const draft of drafts()) assert.deepEqual(compile(...draft, cache), compile(...draft), draft[0]);
});

test("and so has homework", () => {
  const cache = new PartCache();
  const compiled = (draft, ...rest) => {
    const header = readHeader(...draft);
    return [compileHomework(header, SIMULATED, ...rest), header.context.folder];
  };
  for (const draft of drafts()) assert.deepEqual(compiled(draft, cache), compiled(draft), draft[0]);
});

test("only the slide that was changed is compiled again", () => {
  const cache = new PartCache();
  const slides = (text) => compile(text, FOLDERS[0], cache).chapters[0].slides.map(({ content }) => content.own);
  const [before, after] = ["One", "One more"].map((text) => slides(`## ${text}\n---\n## Two`));
  assert.equal(after[0].heading, "One more");
  assert.equal(after[1], before[1]);
});
