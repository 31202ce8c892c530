export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(content) });
  link.click();
  // Some browsers read the blob only once the user has chosen where to save it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Letters and digits, each with its combining marks and joiners, without which many scripts cannot be read. */
const WORD = /(?:[\p{L}\p{Nd}](?:\p{M}|\p{Join_Control})*)+/gu;
/** File systems allow 255 bytes, and a character takes up to four. */
const MAX_SLUG_LENGTH = 60;

/** A title as a file name. */
export function slug(title: string): string {
  const words = title.normalize().toLowerCase().match(WORD) ?? [];
  return [...words.join("-")].slice(0, MAX_SLUG_LENGTH).join("");
}
