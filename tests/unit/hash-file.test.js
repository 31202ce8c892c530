// Stored work is found and unlocked by these hashes, so they must not depend on who computes them.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";

const { hashFile } = await importSource("runtime/storage/encryption.ts");

test("a file of any size has the fingerprint and the secret that OpenSSL gives", async () => {
  for (const size of [0, 2 ** 18 - 1, 2 ** 18, 2 ** 25 + 1]) {
    const bytes = Buffer.alloc(size, "a,b\n1,2\n");
    const hash = (suffix) => createHash("sha256").update(bytes).update(suffix).digest("hex");
    assert.deepEqual(await hashFile(bytes), { fingerprint: hash(""), secret: hash("evenhand storage secret") });
  }
});
