// The work as it really is, encrypted under a key that only its table gives. Whoever has the table knows its values
// already, so for them a file without rows loses nothing: exact thresholds, filters that name someone, and all.
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { gcmsiv } from "@noble/ciphers/aes.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { blankWork, readWork, type Work, writeWork } from "./project.js";
import { bytesOf, type Loaded } from "./table-source.js";

/** Hashed before the table, so that the key does not follow from its fingerprint, which the file gives. */
const PURPOSE = utf8ToBytes("evenhand: sealed work\n");

/** AES-GCM-SIV bears a fixed nonce, and the same work then gives the same file. */
const NONCE = new Uint8Array(12);

const keys = new WeakMap<object, Uint8Array>();

function cipherOf({ file, content }: Loaded): ReturnType<typeof gcmsiv> {
  const key = keys.get(file) ?? sha256.create().update(PURPOSE).update(bytesOf(content)).digest();
  keys.set(file, key);
  return gcmsiv(key, NONCE);
}

export function seal(parts: Partial<Work>, loaded: Loaded): string {
  const text = JSON.stringify(writeWork({ ...blankWork(), ...parts }));
  return toBase64url(cipherOf(loaded).encrypt(utf8ToBytes(text)));
}

/** The work with its sealed parts back in their places. Nothing if this is not the table that sealed them. */
export function unsealed(work: Work, loaded: Loaded): Work | undefined {
  try {
    const bytes = cipherOf(loaded).decrypt(fromBase64url(work.chosen.sealed ?? ""));
    const sealed = readWork(JSON.parse(new TextDecoder().decode(bytes)));
    const joins = sealed.joins.length > 0 ? sealed.joins : work.joins;
    return { ...work, ...sealed, joins, writing: work.writing, awaitedBy: undefined };
  } catch {
    return undefined;
  }
}
