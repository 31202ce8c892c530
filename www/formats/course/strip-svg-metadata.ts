// SVG images without what their authors and their drawing programs noted in them.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";

/** CDATA is matched so that it is passed over: a comment's signs are text in there. */
const METADATA =
  /(<!\[CDATA\[[\s\S]*?\]\]>)|<!--[\s\S]*?-->|<\?xml\s[^>]*>|<metadata\b(?:[^>]*\/>|[\s\S]*?<\/metadata\s*>)/g;
/** The file's name and folder, and the whole drawing as draw.io keeps it. */
const EDITORS_ATTRIBUTE =
  /\s(?:sodipodi:(?:docname|docbase|absref)|inkscape:export-filename|content)=(?:"[^"]*"|'[^']*')/g;
const TAG = /<[a-z](?:"[^"]*"|'[^']*'|[^>"'])*>/gi;
const STYLE = /<style\b[\s\S]*?<\/style\s*>/g;

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff) return "utf-16le";
  if (bytes[0] === 0xfe) return "utf-16be";
  const start = new TextDecoder().decode(bytes.subarray(0, 100));
  return /^<\?xml[^>]*encoding=["'](iso-8859-15?|windows-125\d|shift_jis|gbk)["']/i.exec(start)?.[1] ?? "utf-8";
}

/** Cached, since the editor compiles at every keystroke. */
const cleaned = new WeakMap<Uint8Array, Uint8Array>();

/** The result is in UTF-8. */
export function cleanSvg(bytes: Uint8Array): Uint8Array {
  const clean =
    cleaned.get(bytes) ??
    new TextEncoder().encode(
      withCleanSvgUrls(new TextDecoder(encodingOf(bytes)).decode(bytes))
        .replace(METADATA, "$1")
        .replace(TAG, (tag) => tag.replace(EDITORS_ATTRIBUTE, ""))
        .replace(STYLE, (style) => style.replace(/\/\*[\s\S]*?\*\//g, "")),
    );
  cleaned.set(bytes, clean);
  return clean;
}

function cleanBase64(text: string): string {
  try {
    return toBase64(cleanSvg(fromBase64(text)));
  } catch {
    // No browser shows it either.
    return "";
  }
}

/** Strips the metadata of each SVG that a text holds as a data URL. */
export const withCleanSvgUrls = (text: string): string =>
  text
    .replace(/(data:image\/svg\+xml[\w;=-]*;base64,)([\w+/=]+)/gi, (_, start, data) => start + cleanBase64(data))
    .replace(/data:image\/svg\+xml[\w;=-]*,\S+/gi, (url) => url.replace(/%3C(?:!|%21)--.*?--%3E/gi, ""));
