// The images and tables that a lecturer's Markdown names.
import { toBase64 } from "@exodus/bytes/base64.js";
import { quoted } from "../../results/format-text.js";
import { nearestHint, type Problem } from "./problems.js";
import { cleanSvg } from "./strip-svg-metadata.js";

/** By path, from the Markdown file's folder. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** Of all the files of one course, which must still be one page that a browser opens at once. */
export const MAX_BYTES = 50e6;

const IMAGE_TYPES = new Map(
  Object.entries({ svg: "svg+xml", png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", avif: "avif" }),
);

const imageTypeOf = (path: string): string | undefined => IMAGE_TYPES.get(path.split(".").at(-1)?.toLowerCase() ?? "");

export const isImage = (path: string): boolean => imageTypeOf(path) !== undefined;

export const tooLargeMessage = (bytes: number): string =>
  `The images and tables take ${Math.ceil(bytes / 1e6)} MB, and the limit is ${MAX_BYTES / 1e6} MB.`;

/** As a link writes it, with `%20` for a space, or as Windows does. */
function pathOf(written: string): string {
  const path = written.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  return path.replace(/(%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`=${escapes}`).get("") ?? "").normalize();
}

const nameOf = (path: string): string => path.split("/").at(-1)?.toLowerCase() ?? "";

/** An image's path, and its bytes as others get them. */
export const asShown = (written: string, bytes: Uint8Array): [path: string, bytes: Uint8Array] => [
  pathOf(written),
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
  readonly #problems: Problem[];

  constructor(files: Files, problems: Problem[]) {
    this.#files = files;
    this.#problems = problems;
  }

  /** A file that was dropped on the page has lost its folder, and one from a zip any folders above the Markdown's. */
  #match(path: string): string | undefined {
    const paths = [...this.#files.keys()];
    return (
      paths.find((other) => other === path) ??
      paths.find((other) => other.normalize().toLowerCase() === path.toLowerCase()) ??
      paths.find((other) => other === path.replace(/^(\.\.\/|\/)+/, "")) ??
      paths.find((other) => other.normalize().toLowerCase() === nameOf(path))
    );
  }

  find(written: string, line: number): Uint8Array | undefined {
    const path = pathOf(written);
    if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(path)) {
      const message = `${quoted(written)} is on the web, and evenhand loads nothing from the web. Save it beside this file.`;
      this.#problems.push({ line, message });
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
    this.#problems.push({ line, message: `The file ${quoted(path)} is missing.${nearestHint(path, alike)}` });
    return undefined;
  }

  /** As a data URL. In an `img`, an SVG runs no script and fetches nothing. */
  image(written: string, line: number): string | undefined {
    if (written.startsWith("data:image/")) return written;
    const type = imageTypeOf(written);
    if (!type && !written.includes("//")) {
      const kinds = [...IMAGE_TYPES.keys()].join(", ");
      this.#problems.push({
        line,
        message: `${quoted(written)} is not an image that browsers can show. Use one of: ${kinds}.`,
      });
      return undefined;
    }
    const bytes = this.find(written, line);
    if (!bytes) return undefined;
    this.images.set(written, bytes);
    return `data:image/${type};base64,${base64Of(asShown(written, bytes)[1])}`;
  }

  /** The files in use, and any other that the text names, as it may in a comment. */
  namedIn(markdown: string): Files {
    const text = pathOf(markdown).toLowerCase();
    return new Map([...this.used, ...[...this.#files].filter(([path]) => text.includes(nameOf(path)))]);
  }

  /** Once every file has been looked up. */
  checkSize(): void {
    const bytes = [...this.used.values()].reduce((sum, { length }) => sum + length, 0);
    if (bytes > MAX_BYTES) this.#problems.push({ line: 1, message: tooLargeMessage(bytes) });
  }
}

/** The editor compiles at every keystroke. */
const encoded = new WeakMap<Uint8Array, string>();

export function base64Of(bytes: Uint8Array): string {
  const text = encoded.get(bytes) ?? toBase64(bytes);
  encoded.set(bytes, text);
  return text;
}
