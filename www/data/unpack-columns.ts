interface Header {
  rows: number;
  bytes: number;
  levels: string[][];
}

const LINE_FEED = 10;

/** The CSV file that scripts/pack-columns.js rearranged. */
export function fromColumns(packed: Uint8Array): Uint8Array {
  const start = packed.indexOf(LINE_FEED) + 1;
  const { rows, bytes, levels }: Header = JSON.parse(new TextDecoder().decode(packed.subarray(0, start)));
  const encoder = new TextEncoder();
  const columns = levels.map((cells) => cells.map((cell) => encoder.encode(cell)));
  const csv = new Uint8Array(bytes);
  let written = 0;
  for (let row = 0; row < rows; row++) {
    let at = start + row;
    for (const cells of columns) {
      const cell = cells[(packed[at] as number) + 256 * (packed[at + rows] as number)] as Uint8Array;
      // Cells are so short that this beats `set`.
      for (let byte = 0; byte < cell.length; byte++) csv[written++] = cell[byte] as number;
      at += 2 * rows;
    }
  }
  return csv;
}
