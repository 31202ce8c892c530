import { fromBase64 } from "@exodus/bytes/base64.js";
import { fromBase85 } from "./base85.js";

type Bytes = Uint8Array<ArrayBuffer>;

/**
 * The bytes of a bundled file. The site fetches it. The package holds it as a `data:` URL, which is decoded here
 * because a page's security policy would forbid fetching one. embed.js holds most as `base85:` text, and the single
 * file holds it in the element `#id`.
 */
export async function loadAsset(url: string): Promise<Bytes> {
  if (url.startsWith("data:")) return fromBase64(url.slice(url.indexOf(",") + 1)) as Bytes;
  if (EVENHAND_PACKS_MODULES && url.startsWith("base85:")) return fromBase85(url.slice("base85:".length));
  if (url.startsWith("#")) {
    const element = document.getElementById(url.slice(1));
    if (!element) throw new Error(`${url} is missing from this file`);
    return fromBase64(element.textContent) as Bytes;
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (status ${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The bytes of a file that the build gzipped. */
export async function loadPacked(url: string): Promise<Bytes> {
  const unpacked = new Response(await loadAsset(url)).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}
