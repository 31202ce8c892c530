// A file's bytes as text, in a worker. Workbooks and gzip are known by their first bytes.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { optionError } from "./error.js";
import { asFileError, checkUnpacked } from "./limits.js";
import type { Payload } from "./worker-protocol.js";
import { sheetText } from "./xlsx-to-csv.js";

export interface Unpacking {
  encoding?: string;
  sheet?: string | number;
}

const GZIP = [0x1f, 0x8b];
const ZIP = [0x50, 0x4b, 0x03, 0x04];

const startsWith = (bytes: Uint8Array, start: number[]): boolean => start.every((byte, at) => bytes[at] === byte);

async function gunzip(bytes: Uint8Array): Promise<Uint8Array> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      checkUnpacked(size);
      output.enqueue(chunk);
    },
  });
  // In pieces, since one piece is unpacked whole before the limit can stop it.
  const PIECE = 2 ** 14;
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(output) {
      if (at < bytes.length) output.enqueue(bytes.slice(at, at + PIECE));
      else output.close();
      at += PIECE;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value.slice());
  } catch (error) {
    throw asFileError(error, "This gzip file is damaged or cut short. Download it again, or unpack it yourself.");
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export async function textOf(payload: Payload, { encoding, sheet }: Unpacking = {}): Promise<string> {
  const content = typeof payload !== "string" && startsWith(payload, GZIP) ? await gunzip(payload) : payload;
  if (typeof content !== "string" && startsWith(content, ZIP)) return (await sheetText(content, sheet)).normalize();
  if (sheet !== undefined) throw optionError("sheet", "is only for an .xlsx workbook.");
  if (typeof content === "string") return content.normalize();
  const decoder = new TextDecoder(getBOMEncoding(content) ?? encoding);
  // As a stream, since Node 20 otherwise takes windows-1252 for ISO 8859-1, and loses letters such as Š.
  return (decoder.decode(content, { stream: true }) + decoder.decode()).normalize();
}
