// Rearranges a CSV file so that it gzips a third smaller. www/data/unpack-columns.ts restores it, byte for byte.

/**
 * A line of JSON lists each column's distinct cells. Then each column gives its rows' places in that list: all the low
 * bytes, and then all the high ones. A cell keeps the comma or line end that follows it.
 * @param {string} csv
 */
export function byColumn(csv) {
  const rows = csv.split(/(?<=\n)/).map((line) => line.split(/(?<=,)/));
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const columns = Array.from({ length: width }, (_, at) => rows.map((row) => row[at] ?? ""));
  const levels = columns.map((column) => [...new Set(column)].sort());
  const byteArrays = columns.flatMap((column, at) => {
    const placeOf = new Map(levels[at]?.map((cell, place) => [cell, place]));
    if (placeOf.size > 2 ** 16) throw new Error(`The column “${column[0]}” has too many distinct cells to be packed`);
    const places = column.map((cell) => placeOf.get(cell) ?? 0);
    return [Buffer.from(places.map((place) => place & 255)), Buffer.from(places.map((place) => place >> 8))];
  });
  const header = { rows: rows.length, bytes: Buffer.byteLength(csv), levels };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...byteArrays]);
}
