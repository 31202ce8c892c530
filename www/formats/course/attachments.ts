// The images and tables that a lecturer's Markdown names.
import { toBase64 } from "@exodus/bytes/base64.js";
import { quoted } from "../../results/format-text.js";
import { type Diagnostic, nearestHint } from "./diagnostics.js";
import { cleanSvg } from "./strip-svg-metadata.js";

/** By path, from the Markdown file's folder. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** The limit on a course's files in total, so that a browser can still open the saved page quickly. */
export const MAX_BYTES = 50e6;

const IMAGE_TYPES = new Map(
  Object.entries({ svg: "svg+xml", png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", avif: "avif" }),
);

const imageTypeOf = (path: string): string | undefined => IMAGE_TYPES.get(path.split(".").at(-1)?.toLowerCase() ?? "");

export const isImage = (path: string): boolean => imageTypeOf(path) !== undefined;

export const tooLargeMessage = (bytes: number): string =>
  `The images and tables take ${Math.ceil(bytes / 1e6)} MB, and the limit is ${MAX_BYTES / 1e6} MB.`;

/** Accepts percent-encoding, such as `%20` for a space, and Windows backslashes. */
function normalisePath(written: string): string {
  const path = written.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  return path.replace(/(%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`=${escapes}`).get("") ?? "").normalize();
}

const baseName = (path: string): string => path.split("/").at(-1)?.toLowerCase() ?? "";

/** An image's path, and its bytes as others get them. */
export const publishedImage = (written: string, bytes: Uint8Array): [path: string, bytes: Uint8Array] => [
  normalisePath(written),
  imageTypeOf(written) === "svg+xml" ? cleanSvg(bytes) : bytes,
];

/** Looks up the files that a text names, and remembers which. */
export class Folder {
  /** Only these are saved, so a file that is no longer named is not handed out by mistake. */
  readonly used = new Map<string, Uint8Array>();
  /** The images among them, by their paths as written. */
  readonly images = new Map<string, Uint8Array>();
  /** Paths that were named and not found. */
  readonly missing = new Set<string>();
  readonly #files: Files;
  readonly #diagnostics: Diagnostic[];

  constructor(files: Files, diagnostics: Diagnostic[]) {
    this.#files = files;
    this.#diagnostics = diagnostics;
  }

  /** A file that was dropped on the page has lost its folder, and one from a zip any folders above the Markdown's. */
  #match(path: string): string | undefined {
    const paths = [...this.#files.keys()];
    return (
      paths.find((other) => other === path) ??
      paths.find((other) => other.normalize().toLowerCase() === path.toLowerCase()) ??
      paths.find((other) => other === path.replace(/^(\.\.\/|\/)+/, "")) ??
      paths.find((other) => other.normalize().toLowerCase() === baseName(path))
    );
  }

  find(written: string, line: number): Uint8Array | undefined {
    const path = normalisePath(written);
    if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(path)) {
      const message = `${quoted(written)} is on the web, and evenhand loads nothing from the web. Save it beside this file.`;
      this.#diagnostics.push({ line, message });
      return undefined;
    }
    const match = this.#match(path);
    const bytes = this.#files.get(match ?? "");
    if (match !== undefined && bytes) {
      this.used.set(match, bytes);
      return bytes;
    }
    this.missing.add(path);
    const alike = [...this.#files.keys()].filter((other) => isImage(other) === isImage(path));
    this.#diagnostics.push({ line, message: `The file ${quoted(path)} is missing.${nearestHint(path, alike)}` });
    return undefined;
  }

  /** As a data URL. In an `img`, an SVG runs no script and fetches nothing. */
  image(written: string, line: number): string | undefined {
    if (written.startsWith("data:image/")) return written;
    const type = imageTypeOf(written);
    if (!type && !written.includes("//")) {
      const kinds = [...IMAGE_TYPES.keys()].join(", ");
      const message = `${quoted(written)} is not an image that browsers can show. Use one of: ${kinds}.`;
      this.#diagnostics.push({ line, message });
      return undefined;
    }
    const bytes = this.find(written, line);
    if (!bytes) return undefined;
    this.images.set(written, bytes);
    return `data:image/${type};base64,${base64Of(publishedImage(written, bytes)[1])}`;
  }

  /** The files in use, and any other that the text names, as it may in a comment. */
  namedIn(markdown: string): Files {
    const text = normalisePath(markdown).toLowerCase();
    return new Map([...this.used, ...[...this.#files].filter(([path]) => text.includes(baseName(path)))]);
  }

  /** Call it after every file has been looked up. */
  checkSize(): void {
    const bytes = [...this.used.values()].reduce((sum, { length }) => sum + length, 0);
    if (bytes > MAX_BYTES) this.#diagnostics.push({ line: 1, message: tooLargeMessage(bytes) });
  }
}

/** Cached, since the editor compiles at every keystroke. */
const encoded = new WeakMap<Uint8Array, string>();

export function base64Of(bytes: Uint8Array): string {
  const text = encoded.get(bytes) ?? toBase64(bytes);
  encoded.set(bytes, text);
  return text;
}
