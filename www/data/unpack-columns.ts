interface Header {
  rows: number;
  bytes: number;
  levels: string[][];
}

const LINE_FEED = 10;

/** Some cells' bytes end to end, and where each starts. The last start is the end of them all. */
function joined(cells: string[]): { bytes: Uint8Array; starts: Uint32Array } {
  const encoder = new TextEncoder();
  const text = cells.join("");
  const bytes = encoder.encode(text);
  const starts = new Uint32Array(cells.length + 1);
  for (const [at, cell] of cells.entries())
    starts[at + 1] = (starts[at] as number) + (bytes.length === text.length ? cell : encoder.encode(cell)).length;
  return { bytes, starts };
}

/** The CSV file that scripts/pack-columns.js rearranged. */
export function fromColumns(packed: Uint8Array): Uint8Array {
  const start = packed.indexOf(LINE_FEED) + 1;
  const { rows, bytes, levels }: Header = JSON.parse(new TextDecoder().decode(packed.subarray(0, start)));
  const columns = levels.map(joined);
  const csv = new Uint8Array(bytes);
  let written = 0;
  for (let row = 0; row < rows; row++) {
    let at = start + row;
    for (let column = 0; column < columns.length; column++) {
      const { bytes, starts } = columns[column] as ReturnType<typeof joined>;
      const level = (packed[at] as number) + 256 * (packed[at + rows] as number);
      const end = starts[level + 1] as number;
      // Cells are so short that this beats `set`.
      for (let byte = starts[level] as number; byte < end; byte++) csv[written++] = bytes[byte] as number;
      at += 2 * rows;
    }
  }
  return csv;
}
