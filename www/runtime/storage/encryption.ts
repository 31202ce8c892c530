// Encrypts what is stored where other pages can read it. WebCrypto is asynchronous, and so could lose the last
// keystroke to a reload; this cipher is not.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce } from "@noble/ciphers/utils.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { idOf } from "../sha256.js";
import { IS_STORAGE_SHARED } from "./keyring.js";

/** Bytes that are hashed or encrypted between two turns of the page's other work. */
const CHUNK_SIZE = 2 ** 21;

/** The browser's own SHA-256 is worth waiting for from the first size. It copies its input, so it ends at the second. */
const NATIVE_HASH_SIZES = [2 ** 18, 2 ** 25] as const;
/** It is no SHA-256 padding, so length extension cannot get a file's secret from its fingerprint. */
const SECRET_SUFFIX = utf8ToBytes("evenhand storage secret");

const cipher = managedNonce(xchacha20poly1305);

export const newSecret = (): string => bytesToHex(crypto.getRandomValues(new Uint8Array(16)));

/** The secret to encrypt with. There is none where no other page can read the storage. */
export const secretInUse = (secret: string | undefined): string | undefined => (IS_STORAGE_SHARED ? secret : undefined);

const secretIds = new Map<string, string>();

/** A public id for a secret, used in storage keys. It is empty for unencrypted data. */
export function secretId(given: string | undefined): string {
  const secret = secretInUse(given);
  if (secret === undefined) return "";
  if (!secretIds.has(secret)) secretIds.set(secret, idOf("lock", secret));
  return secretIds.get(secret) as string;
}

/** The row's key is authenticated, so that one row cannot be passed off as another. */
export const cipherFor = (secret: string, key: string): ReturnType<typeof cipher> =>
  cipher(sha256(utf8ToBytes(`storage key ${secret}`)), utf8ToBytes(key));

export async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_SIZE) {
    if (at > 0) await new Promise((resolve) => setTimeout(resolve));
    yield bytes.subarray(at, at + CHUNK_SIZE);
  }
}

/**
 * A file's SHA-256, which reports show, and a secret that only the file itself gives.
 * The browser's own SHA-256 is withheld from a page that a classroom's server gives over plain HTTP.
 */
export async function hashFile(
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<{ fingerprint: string; secret: string }> {
  if (globalThis.crypto?.subtle && bytes.length >= NATIVE_HASH_SIZES[0] && bytes.length <= NATIVE_HASH_SIZES[1]) {
    const whole = concatBytes(bytes, SECRET_SUFFIX) as Uint8Array<ArrayBuffer>;
    const digests = [whole.subarray(0, bytes.length), whole].map((part) => crypto.subtle.digest("SHA-256", part));
    const [fingerprint = "", secret = ""] = (await Promise.all(digests)).map((one) => bytesToHex(new Uint8Array(one)));
    return { fingerprint, secret };
  }
  const hash = sha256.create();
  for await (const chunk of chunksOf(bytes)) {
    if (signal?.aborted) break;
    hash.update(chunk);
  }
  const secret = bytesToHex(hash.clone().update(SECRET_SUFFIX).digest());
  return { fingerprint: bytesToHex(hash.digest()), secret };
}
