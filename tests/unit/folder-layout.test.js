import assert from "node:assert/strict";
import { test } from "node:test";
import { layoutErrors } from "../../scripts/check-folder-layout.js";

/** The module `high` uses `low`, one of whose files is given. */
const withLow = (path, source) =>
  layoutErrors({
    "lib.rs": "pub use high::{Other, Thing};",
    "high/mod.rs": "use crate::low::Part;",
    "low/mod.rs": "",
    [path]: source,
  });

test("a cycle is found however its path is written", () => {
  for (const [path, source] of [
    ["low/part.rs", "use crate::high::Thing;"],
    ["low/part.rs", "use crate::{\n  low::{A, B},\n  high::{C, D},\n};"],
    ["low/part.rs", "pub(crate) use crate::high::*;"],
    ["low/part.rs", 'fn f() { let quote = \'"\'; crate::high::run(""); }'],
    ["low/part.rs", "use crate::Thing;"],
    ["low/part.rs", "use super::super::high::Thing;"],
    ["low/mod.rs", "use super::high;"],
  ]) {
    const errors = withLow(path, source);
    assert.equal(errors.length, 1, source);
    assert.ok(errors[0].includes(`src/${path} uses high`), errors[0]);
  }
});

test("a cycle through three modules names each step", () => {
  const [error] = layoutErrors({ "a.rs": "use crate::b;", "b/x.rs": "use crate::c;", "c/mod.rs": "use crate::a;" });
  assert.match(error, /a\.rs uses b.*x\.rs uses c.*mod\.rs uses a/);
});

test("comments, strings, tests and inner modules of the same name are no dependency", () => {
  for (const [path, source] of [
    ["low/part.rs", '// crate::high\nconst A: &str = "crate::high";'],
    ["low/part.rs", "use super::high; use crate::{low::{a, high}};"],
    ["low/part.rs", "#[cfg(test)]\nmod tests {\n    use crate::high;\n}\n"],
    ["low/tests.rs", "use crate::high;"],
  ]) {
    assert.deepEqual(withLow(path, source), [], source);
  }
});

test("an eleventh folder is refused", () => {
  const folders = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}/mod.rs`, ""]));
  assert.deepEqual(
    [10, 11].map((count) => layoutErrors(folders(count)).length),
    [0, 1],
  );
});

test("in www, a cycle is found through any kind of import, and none within a folder", () => {
  const problemsWith = (source) =>
    layoutErrors({ "high/a.ts": 'import { b } from "../low/deep/b.js";', "low/deep/b.ts": source }, "www");
  for (const source of [
    'import type { A } from "../../high/a.js";',
    'export * from "../../high/a.js";',
    'const a = await import("../../high/a.js");',
    'import "../../high/a.css";',
  ]) {
    assert.match(problemsWith(source).join(), /www\/low\/deep\/b\.ts uses high/, source);
  }
  assert.deepEqual(problemsWith('import { c } from "../high/c.js"; import "lit";'), []);
});
