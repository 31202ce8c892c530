// Several files as one, and one as several.
import { strToU8, unzipSync, zipSync } from "fflate";
import { quoted } from "../results/format-text.js";

export interface Named {
  name: string;
  bytes: Uint8Array;
}

export function zipped(entries: Iterable<readonly [name: string, content: string | Uint8Array]>): Blob {
  const files = Array.from(entries, ([name, content]) => [
    // A path out of the folder would be refused by whatever unpacks it.
    name.replace(/^(\.\.\/|\/)+/, ""),
    typeof content === "string" ? strToU8(content) : content,
  ]);
  return new Blob([zipSync(Object.fromEntries(files), { level: 1 }) as Uint8Array<ArrayBuffer>], {
    type: "application/zip",
  });
}

/** Folders, and what macOS and Windows leave in them. */
const LITTER = /\/$|(^|\/)(\.|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;

export const isZip = (name: string): boolean => /\.zip$/i.test(name);

/** What a zip holds, by path. It is refused if that is more than so many bytes. */
export function filesIn({ name, bytes }: Named, mostBytes: number): Named[] {
  let total = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    total += originalSize;
    return !LITTER.test(name) && total <= mostBytes;
  };
  let files: Record<string, Uint8Array>;
  try {
    files = unzipSync(bytes, { filter });
  } catch {
    throw new Error(`${quoted(name)} is a damaged zip file.`);
  }
  if (total > mostBytes)
    throw new Error(
      `${quoted(name)} holds more than ${mostBytes / 1e6} MB. Unpack it, and bring the files that are wanted.`,
    );
  return Object.entries(files).map(([name, bytes]) => ({ name, bytes }));
}

export const read = async (file: File): Promise<Named> => ({
  name: file.name,
  bytes: new Uint8Array(await file.arrayBuffer()),
});

/** The files, with each zip's own in its place. */
export async function unzipped(files: File[], mostBytes: number): Promise<Named[]> {
  const all = await Promise.all(files.map(read));
  return all.flatMap((file) => (isZip(file.name) ? filesIn(file, mostBytes) : file));
}
