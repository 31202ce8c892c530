// A recovery file holds a tab's secrets, for encrypted work that no other file of the user's opens.
import * as v from "valibot";
import { allKeys, notifyListeners, onStorageChange } from "../runtime/storage/database.js";
import { secretId } from "../runtime/storage/encryption.js";
import { heldSecrets, holdSecret, isOnlyInTab, releaseSecret } from "../runtime/storage/keyring.js";
import { isEnvelopeOf, readEnvelope, toEnvelope } from "./versioned-json.js";

const KIND = "evenhand recovery";
const FORMAT = { version: 1, schema: v.object({ secrets: v.array(v.string()) }) };

/** Adds secrets that the user has in a file to the keyring, so that their records can be decrypted. */
export function unlock(...secrets: string[]): void {
  for (const secret of secrets) holdSecret(secret, { hasFile: true });
  notifyListeners();
}

export function writeRecovery(): string {
  const secrets = heldSecrets();
  unlock(...secrets);
  return `${JSON.stringify(toEnvelope(FORMAT, KIND, { secrets }))}\n`;
}

/** Unlocks with any recovery files among these, and returns the rest. */
export async function withoutRecovery(files: File[]): Promise<File[]> {
  const rest: File[] = [];
  for (const file of files) {
    const opening = await file
      .slice(0, 200)
      .text()
      .catch(() => "");
    if (isEnvelopeOf(KIND, opening)) unlock(...readEnvelope(FORMAT, await file.text()).secrets);
    else rest.push(file);
  }
  return rest;
}

/** So that the tab does not ask before it closes, for the sake of work that has been deleted. */
async function releaseUnused(): Promise<void> {
  const secrets = heldSecrets().filter(isOnlyInTab);
  const keys = secrets.length > 0 ? await allKeys() : [];
  for (const secret of secrets) if (!keys.some((key) => key.includes(secretId(secret)))) releaseSecret(secret);
}

onStorageChange((change) => change && "deleted" in change && setTimeout(releaseUnused));
