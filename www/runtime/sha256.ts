import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** SHA-256, in hexadecimal. Stored ids and students' tables come from it, so it must not change. */
export const digest = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)));

/** 128 bits that stand for some plain data. */
export const idOf = (...parts: unknown[]): string => digest(JSON.stringify(parts)).slice(0, 32);
