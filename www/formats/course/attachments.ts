// The images, recordings and tables that a lecturer's Markdown names.
import { toBase64 } from "@exodus/bytes/base64.js";
import { quoted } from "../../runtime/format-text.js";
import { type Diagnostic, nearestHint } from "./diagnostics.js";
import { cleanSvg } from "./strip-svg-metadata.js";

/** By path, from the Markdown file's folder. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** The limit on a course's files in total, so that a browser can still open the saved page quickly. */
export const MAX_BYTES = 50e6;

const IMAGE_TYPES = new Map(
  Object.entries({ svg: "svg+xml", png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", avif: "avif" }),
);

/** Video and audio that current browsers play, and captions. */
const RECORDING_TYPES = new Map(
  Object.entries({
    ...{ mp4: "video/mp4", m4v: "video/mp4", webm: "video/webm", mp3: "audio/mpeg", m4a: "audio/mp4" },
    ...{ wav: "audio/wav", ogg: "audio/ogg", opus: "audio/ogg", flac: "audio/flac", vtt: "text/vtt" },
  }),
);
const OTHER_RECORDINGS = /\.(mov|avi|mkv|wmv|mpe?g|flv|ogv|aac|aiff?|wma)$/i;

const endingOf = (path: string): string => path.split(".").at(-1)?.toLowerCase() ?? "";

const imageTypeOf = (path: string): string | undefined => IMAGE_TYPES.get(endingOf(path));

/** The element that a file is for, whether or not browsers can play it. */
export const playerOf = (path: string): string | undefined =>
  OTHER_RECORDINGS.test(path) ? "video" : /^(video|audio)/.exec(RECORDING_TYPES.get(endingOf(path)) ?? "")?.[0];

export const unplayableMessage = (path: string): string | undefined =>
  RECORDING_TYPES.has(endingOf(path))
    ? undefined
    : `${quoted(path)} is not in a format that every browser plays. Convert video to MP4 or WebM, and audio to MP3.`;

export const isImage = (path: string): boolean => imageTypeOf(path) !== undefined;

/** What a slide shows or plays, as against a table. */
export const isMedia = (path: string): boolean => isImage(path) || RECORDING_TYPES.has(endingOf(path));

export const tooLargeMessage = (bytes: number): string =>
  `The images, recordings and tables take ${Math.ceil(bytes / 1e6)} MB, and the limit is ${MAX_BYTES / 1e6} MB.`;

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
  /** The images and recordings among them, by their paths as written. */
  readonly images = new Map<string, Uint8Array>();
  /** Paths that were named and not found. */
  readonly missing = new Set<string>();
  readonly files: Files;
  readonly #diagnostics: Diagnostic[];

  constructor(files: Files, diagnostics: Diagnostic[]) {
    this.files = files;
    this.#diagnostics = diagnostics;
  }

  /** One of the same files that has looked nothing up yet. */
  forPart(diagnostics: Diagnostic[]): Folder {
    return new Folder(this.files, diagnostics);
  }

  /** Remembers what another has looked up. */
  include({ used, images, missing }: Folder): void {
    for (const [path, bytes] of used) this.used.set(path, bytes);
    for (const [path, bytes] of images) this.images.set(path, bytes);
    for (const path of missing) this.missing.add(path);
  }

  /** A file that was dropped on the page has lost its folder, and one from a zip any folders above the Markdown's. */
  #match(path: string): string | undefined {
    if (this.files.has(path)) return path;
    const paths = [...this.files.keys()];
    return (
      paths.find((other) => other.normalize().toLowerCase() === path.toLowerCase()) ??
      paths.find((other) => other === path.replace(/^(\.\.\/|\/)+/, "")) ??
      paths.find((other) => other.normalize().toLowerCase() === baseName(path)) ??
      // A zip of the whole folder.
      paths.find((other) => other.normalize().toLowerCase().endsWith(`/${path.toLowerCase()}`))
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
    const bytes = this.files.get(match ?? "");
    if (match !== undefined && bytes) {
      this.used.set(match, bytes);
      return bytes;
    }
    this.missing.add(path);
    const alike = [...this.files.keys()].filter((other) => isMedia(other) === isMedia(path));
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

  /** As a blob's URL, since a data URL of this size would be copied at every keystroke, and cannot be sought in. */
  recording(written: string, line: number): string | undefined {
    const message = written.includes("//") ? undefined : unplayableMessage(written);
    if (message) this.#diagnostics.push({ line, message });
    const bytes = message ? undefined : this.find(written, line);
    if (!bytes) return undefined;
    this.images.set(written, bytes);
    return blobUrlOf(bytes, RECORDING_TYPES.get(endingOf(written)) ?? "");
  }

  /** The files in use, and any other that the text names, as it may in a comment. */
  namedIn(markdown: string): Files {
    const text = normalisePath(markdown).toLowerCase();
    return new Map([...this.used, ...[...this.files].filter(([path]) => text.includes(baseName(path)))]);
  }

  /** Call it after every file has been looked up. */
  checkSize(): void {
    const bytes = [...this.used.values()].reduce((sum, { length }) => sum + length, 0);
    if (bytes > MAX_BYTES) this.#diagnostics.push({ line: 1, message: tooLargeMessage(bytes) });
  }
}

const blobUrls = new WeakMap<Uint8Array, string>();
const unused = new FinalizationRegistry<string>((url) => URL.revokeObjectURL(url));

function blobUrlOf(bytes: Uint8Array, type: string): string {
  const known = blobUrls.get(bytes);
  if (known) return known;
  const url = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type }));
  blobUrls.set(bytes, url);
  unused.register(bytes, url);
  return url;
}

/** Cached, since the editor compiles at every keystroke. */
const encoded = new WeakMap<Uint8Array, string>();

export function base64Of(bytes: Uint8Array): string {
  const text = encoded.get(bytes) ?? toBase64(bytes);
  encoded.set(bytes, text);
  return text;
}
