// A table of 300 staff with marked values in it, and a search that finds them however a file packs them.
import { gunzipSync, strFromU8, unzipSync } from "fflate";
import { generator } from "./random.js";

export const HEADER = [
  "name",
  "note",
  "sex",
  "team",
  "site",
  "age",
  "salary",
  "estimate",
  "promoted",
  "score",
  "rival",
];

/** Every marked word holds this. */
const MARK = "Planted";

/** The first person is alone in their group, and `solo` changes them. The second is alone in their team. */
export function staff(solo = {}) {
  const random = generator(24);
  const rows = Array.from({ length: 300 }, (_, at) => {
    const age = 22 + Math.floor(40 * random());
    const salary = Math.round(2e8 + 4e6 * age + 2e8 * random()) / 100;
    const score = Math.round(5e4 + 9e5 * random()) / 1e6;
    return {
      name: `${MARK}Name${at}`,
      note: `${MARK}Note${at}`,
      sex: at % 2 ? "Women" : "Men",
      team: ["Red", "Green", "Blue"][at % 3],
      site: at >= 297 ? `${MARK}Site` : ["North", "South"][Math.floor(at / 2) % 2],
      age,
      salary,
      estimate: Math.round(100 * salary + 6e7 * (random() - 0.5)) / 100,
      promoted: random() < score ? "yes" : "no",
      score,
      rival: Math.round(5e5 * score + 5e5 * random()) / 1e6,
    };
  });
  Object.assign(rows[0], { sex: `${MARK}Solo` }, solo);
  rows[1].team = `${MARK}Team`;
  return rows;
}

export const asCells = (rows) => [HEADER, ...rows.map((row) => HEADER.map((name) => row[name]))];

export const asCsv = (rows) => `${asCells(rows).join("\n")}\n`;

/** Some bytes as text, and all that they hold in base64, gzip, zip or a link's escapes, at any depth. */
function unpacked(bytes) {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return unpacked(gunzipSync(bytes));
  if (strFromU8(bytes.subarray(0, 4), true) === "PK\x03\x04") return Object.values(unzipSync(bytes)).flatMap(unpacked);
  const text = strFromU8(bytes, true).replace(/%([0-7][\dA-F])/g, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return [text, ...(text.match(/[\w+/-]{40,}/g) ?? []).flatMap((run) => unpacked(Buffer.from(run, "base64")))];
}

/** The marked words in a file, and the rows' numbers: exact, or for money also to the whole unit. */
export function foundIn(file, rows) {
  const text = unpacked(Buffer.from(file)).join("\n");
  const written = [text, text.replace(/(?<=\d),(?=\d{3}\b)/g, "")].flatMap((form) => form.match(/\d+(\.\d+)?/g) ?? []);
  const numbers = new Set(written.map(Number));
  const values = (...names) => rows.flatMap((row) => names.map((name) => row[name])).filter(Number.isFinite);
  return {
    words: [...new Set(text.match(new RegExp(`${MARK}\\w*`, "gi")))],
    money: values("salary", "estimate").filter((value) => numbers.has(value) || numbers.has(Math.round(value))),
    scores: values("score", "rival").filter((value) => numbers.has(value)),
  };
}

export const NOTHING = { words: [], money: [], scores: [] };
