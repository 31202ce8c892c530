// Right answers that others computed. tests/reference/README.md says how.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";

/** A JSON file of tests/reference. */
export const reference = (name) => JSON.parse(readFileSync(join(root, "tests", "reference", name), "utf8"));

export const referenceValues = () => reference("values.json");

/** The bytes of a file that the project does not carry, by its path from the checkout's parent. */
export const outside = (path) => readFileSync(join(root, "..", path));

/** Options for a `test` that reads such a file. */
export const needsOutside = (path) => ({ skip: !existsSync(join(root, "..", path)) && `../${path} is absent` });

export const bundled = (name) => readFileSync(join(root, "www", "data", name), "utf8");

/** A bundled table's header and its first rows. */
export const head = (name, rows) =>
  bundled(name)
    .split("\n", rows + 1)
    .join("\n");

export const sha256 = (data) => createHash("sha256").update(data).digest("hex");

export function near(actual, expected, tolerance = 1e-6, what = "value") {
  if (expected === null) return assert.equal(actual, null, what);
  assert.ok(
    typeof actual === "number" && Math.abs(actual - expected) <= tolerance,
    `${what} is ${actual}, not within ${tolerance} of ${expected}`,
  );
}

/** Checks that a call rejects with this code, and with a message that holds each of the words. */
export function refuses(call, code, ...words) {
  return assert.rejects(call, (error) => {
    assert.equal(error.name, "EvenhandError", error.stack);
    if (code) assert.equal(error.code, code, error.message);
    for (const word of words)
      assert.ok(error.message.toLowerCase().includes(word.toLowerCase()), `“${word}” is not in: ${error.message}`);
    return true;
  });
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
