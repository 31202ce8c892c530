// Workbooks, Parquet and gzip as other programs write them. tests/reference/files/make.py has the values they were given.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { importSource } from "../../scripts/import-source.js";
import { root } from "../../scripts/shell.js";
import { generator } from "../support/random.js";
import { near, needsOutside, outside, refuses } from "../support/reference.js";
import { workbook } from "../support/workbook.js";

const api = await importSource("api/node.ts");
const { convert } = await importSource("runtime/files/convert.ts");
const { audit, readTable } = api;

const file = (name) => readFileSync(join(root, "tests", "reference", "files", name));
const linesOf = async (bytes, reading = {}) => (await convert(bytes, reading)).payload.trimEnd().split("\n");
const namesOf = ({ columns }) => columns.map(({ name }) => name);

const ROLES = { group: "side", outcome: "hired", prediction: "score", threshold: 0.5 };
const HEADER = ["side", "hired", "score"];
const ROWS = [1, 0, 0, 0, 1, 1, 1, 0].map((hired, at) => [at < 4 ? "East" : "Wešt", hired, (at + 1) / 8]);
const CSV = `${[HEADER, ...ROWS].join("\n")}\n`;

async function assertIsTheTable(input) {
  const { rows, groups } = await audit(input, ROLES);
  assert.equal(rows.used, 8);
  const counts = groups.map(({ name, tp, fp, fn, tn }) => [name, tp, fp, fn, tn]);
  assert.deepEqual(counts, [
    ["East", 0, 1, 1, 2],
    ["Wešt", 3, 1, 0, 0],
  ]);
}

/** A copy of a zipped workbook, with its XML changed. */
function edited(bytes, change) {
  const parts = Object.entries(unzipSync(bytes)).map(([path, part]) => [path, strToU8(change(strFromU8(part)))]);
  return zipSync(Object.fromEntries(parts));
}

describe("workbooks", () => {
  const TIMES = "2024-02-29,2024-03-01T10:00:00,10:00:00,36:00:00,true";

  for (const name of ["book.xlsx", "book-1904.xlsx", "book.xls", "book-1904.xls", "book.ods"]) {
    test(`${name}: the table is found past hidden sheets and notes, and its merged cells are filled`, async () => {
      const table = await readTable(file(name));
      assert.deepEqual(table.sheet, { name: "Data", visible: ["Notes", "Data", "Times"], hiddenRows: 2 });
      assert.deepEqual(namesOf(table), HEADER);
      await assertIsTheTable(table);
      await assertIsTheTable(file(name));
      assert.equal((await readTable(file(name), { sheet: "old" })).rows, 2);
    });

    test(`${name}: dates and times are as they were typed`, async () => {
      assert.equal((await linesOf(file(name), { sheet: "Times" }))[1].replaceAll('"', ""), TIMES);
    });
  }

  test("other writers' spellings: 1904 as a word, cells without an address, and times of fewer digits", async () => {
    const changes = [
      (xml) => xml.replace('date1904="1"', 'date1904="true"'),
      (xml) => xml.replace(/ r="[A-Z]*\d+"/g, ""),
      (xml) => xml.replace(/\.41666\d+/g, ".4166666666"),
    ];
    for (const change of changes) {
      const book = edited(file("book-1904.xlsx"), change);
      assert.notDeepEqual(unzipSync(book), unzipSync(file("book-1904.xlsx")));
      assert.equal((await linesOf(book, { sheet: "Times" }))[1], TIMES);
    }
  });

  test("a sheet's number counts every sheet, and a name may be a number", async () => {
    assert.equal((await readTable(file("book.xlsx"), { sheet: 2 })).sheet.name, "Old");
    await refuses(readTable(file("book.xlsx"), { sheet: 1 }), "bad-option", "“Chart”, which has no cells", "“Data”");
    const years = workbook({ 2023: [HEADER, ROWS[0]], 2024: [HEADER, ...ROWS] });
    assert.equal((await readTable(years, { sheet: 2024 })).rows, 8);
  });

  test("a cover and a codebook are passed over, but a small table is not", async () => {
    const firstRead = async (First) => (await convert(workbook({ First, Data: [HEADER, ...ROWS] }), {})).sheet.name;
    const codebook = [["Variable", "Type", "Description"], ...HEADER.map((name) => [name, "plain", `The ${name}`])];
    for (const notes of [[], [["Spring round"], ["Provisional"]], codebook])
      assert.equal(await firstRead(notes), "Data");
    const labels = ["sex,hired", "F,yes", "M,no", "F,no"].map((line) => line.split(","));
    for (const table of [labels, [["score"], [0.25], [0.5]], [HEADER, ROWS[0], ROWS[5]]])
      assert.equal(await firstRead(table), "First");
  });

  test("a missing column, or a workbook with only hidden values, points to the other sheets", async () => {
    await refuses(audit(file("book.xlsx"), { ...ROLES, group: "day" }), "unknown-column", "“sheet”", "“Times”");
    const hidden = edited(workbook({ Cover: [], Data: [HEADER, ...ROWS] }), (xml) =>
      xml.replace('name="Data"', '$& state="hidden"'),
    );
    await refuses(readTable(hidden), "bad-option", "“sheet”", "“Data”");
    await refuses(readTable(workbook({ Cover: [] })), "unreadable-file", "empty");
  });

  test("the merged index that pandas writes is filled", async () => {
    const lines = await linesOf(file("pandas-grouped.xlsx"));
    assert.deepEqual(lines.slice(1), ['"East",0,0.3750', '"East",1,0.1250', '"Wešt",0,1', '"Wešt",1,0.75']);
  });

  test("a heading over two columns is not the header, and a value over two columns is in both", async () => {
    const rows = [["side", "Results"], Object.assign([], { 1: "hired", 2: "score" }), ...ROWS.with(7, ["Wešt", 1])];
    const table = await readTable(workbook({ Data: Object.assign(rows, { merged: ["A1:A2", "B1:C1", "B10:C10"] }) }));
    assert.deepEqual([namesOf(table), table.rows], [HEADER, 8]);
    assert.equal((await audit(table, ROLES)).groups.find(({ name }) => name === "Wešt").tp, 4);
  });

  test("formulas without results are refused, and never read as empty or as 0", async () => {
    for (const name of ["formulas-openpyxl.xlsx", "formulas-xlsxwriter.xlsx", "formulas.ods"])
      await refuses(readTable(file(name)), "unreadable-file", "formula in cell D2");
    const calculated = await linesOf(file("formulas-xlsxwriter.xlsx"), { sheet: "Calculated" });
    assert.equal(calculated.map((line) => line.at(-1)).join(""), '"00001111');
    await assertIsTheTable(await readTable(file("formulas-openpyxl.xlsx"), { sheet: "Totals" }));
  });

  test("a formula's error is a missing value", async () => {
    const book = edited(workbook({ Data: [HEADER, ...ROWS, ["East", 1, 99]] }), (xml) =>
      xml.replace("><v>99</v>", ' t="e"><f>1/0</f><v>#DIV/0!</v>'),
    );
    await assertIsTheTable(book);
  });

  test("a stray cell in the last row or column adds a line or a few columns, and no more", async () => {
    const below = Object.assign([HEADER, ...ROWS], { 1048575: ["x"] });
    const lines = await linesOf(workbook({ Data: below }));
    assert.deepEqual([lines.length, lines[9], lines.at(-1)], [1_048_576, "", '"x",,']);
    const beside = [HEADER, Object.assign([...ROWS[0]], { 16383: "x" }), ...ROWS.slice(1)];
    assert.equal((await linesOf(workbook({ Data: beside })))[1], '"East",1,0.1250,,,,,,,,,"x"');
    await assertIsTheTable(workbook({ Data: beside }));
    const corner =
      '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row><table:table-row>' +
      '<table:table-cell table:number-columns-repeated="16383"/>' +
      '<table:table-cell office:value-type="float" office:value="7"/></table:table-row>';
    const book = edited(file("book.ods"), (xml) =>
      xml.replace(/(table:name="Data".*?)(<\/table:table>)/s, `$1${corner}$2`),
    );
    assert.equal((await linesOf(book)).at(-1), `${",".repeat(11)}7`);
  });

  test("numbers keep their shortest spelling, but never have three decimals", async () => {
    const random = generator(5);
    const some = (_, at) => Number(((random() - 0.3) * 10 ** (at % 13)).toFixed(at % 9)) + 0;
    const numbers = [0, 1e-6, 0.1 + 0.2, 999_999_999.999_999, 1e9, 2 ** 53, ...Array.from({ length: 3000 }, some)];
    const expected = numbers.map((number) => String(number).replace(/\.\d{3}$/, "$&0"));
    assert.deepEqual(await linesOf(workbook({ Data: numbers.map((number) => [number]) }), { sheet: 1 }), expected);
  });

  test("cells read alike however their XML is written, and wherever a long part is cut", async () => {
    const rows = Array.from({ length: 4000 }, (_, at) => [`é${at % 7}`, at / 4, "a &amp; &#34;b&#34;", "_x0041_x_"]);
    const expected = rows.map(([label, number]) => `"${label}",${number},"a & ""b""","Ax_"`);
    const spellings = [
      (xml) => xml,
      (xml) => xml.replace(/<(\/?)(c|v|is|t|si|row)\b/g, "<$1x:$2").replace(/ r="(\w+)"/g, "\n r='$1'"),
      (xml) => xml.replace(/<t>(é)(\d)<\/t>/g, "<r><t>$1</t></r><r><t><![CDATA[$2]]></t></r><rPh><t>no</t></rPh>"),
      (xml) => xml.replaceAll("</row>", '<!-- <c r="E1"><v>1</v></c> --><c s="1"/></row>'),
    ];
    for (const sharesStrings of [false, true]) {
      const book = workbook({ Data: rows }, { sharesStrings });
      for (const spelling of spellings) assert.deepEqual(await linesOf(edited(book, spelling)), expected);
    }
  });

  test("a number is a date only if its format shows one", async () => {
    const SHOWN = {
      "[$-409]d\\-mmm;@": "1900-02-01T12:00:00",
      "h:mm AM/PM": "1900-02-01T12:00:00",
      "[hh]:mm": "780:00:00",
      "0.0&quot; days&quot;": "32.5",
      "[Red]0.00E+00": "32.5",
      "General\\m_s": "32.5",
    };
    const parts = unzipSync(edited(workbook({ Data: [[32.5]] }), (xml) => xml.replace('r="A1"', '$& s="1"')));
    for (const [code, shown] of Object.entries(SHOWN)) {
      const formats = `<numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts>`;
      const styles = `<styleSheet>${formats}<cellXfs><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`;
      assert.deepEqual(await linesOf(zipSync({ ...parts, "xl/styles.xml": strToU8(styles) })), [shown], code);
    }
  });

  test("a small file that stands for a vast table is refused", async () => {
    const repeated = edited(file("book.ods"), (xml) =>
      xml.replace('table:number-columns-repeated="1024"', '$& office:value-type="float" office:value="1"'),
    );
    await refuses(readTable(repeated), "too-large", "“Old”", "50 million cells");
    const diagonal = Array.from({ length: 7100 }, (_, at) => Object.assign([], { [at]: 1 }));
    await refuses(readTable(workbook({ Data: diagonal })), "too-large", "50 million cells");
    const tall = [HEADER, ["x".repeat(30_000), 1], ...Array(9000).fill(Object.assign([], { 1: 1 }))];
    const merged = workbook({ Data: Object.assign(tall, { merged: ["A2:A9002"] }) });
    await refuses(readTable(merged), "too-large", "250 MB");
    // The archive's directory states each part's size, 24 bytes into its entry.
    const stated = Buffer.from(workbook({ Data: [HEADER, ...ROWS] }));
    const size = stated.lastIndexOf("PK\x01\x02") + 24;
    stated.writeUInt32LE(251e6, size);
    await refuses(readTable(stated), "too-large", "250 MB");
    stated.writeUInt32LE(10, size);
    await refuses(readTable(stated), "unreadable-file", "damaged");
  });
});

describe("Parquet", () => {
  for (const name of ["pandas-snappy", "pandas-gzip", "polars-zstd"]) {
    test(name, async () => {
      const table = await readTable(file(`${name}.parquet`));
      assert.deepEqual([namesOf(table), table.warnings, table.sheet], [HEADER, [], null]);
      await assertIsTheTable(table);
    });
  }

  for (const name of ["types", "types-spark", "types-polars"]) {
    test(`${name}: no value is rounded`, async () => {
      assert.deepEqual((await linesOf(file(`${name}.parquet`))).slice(1), [
        "9007199254740993,18446744073709551615,1.2340,10000000000000000000000001,0.7,2024-02-29,2024-03-01T10:00:00," +
          '10:00:00,true,"a ""b"", c","[""x"",""y""]"',
        '-9223372036854775808,0,-0.0500,-1,,1969-12-31,1960-01-01,00:00:01.500,false,"007","[]"',
        ",,,,,,,,,,",
      ]);
    });
  }

  test("a pandas index comes first, as in a CSV file from pandas", async () => {
    const firstCells = async (name) => (await linesOf(file(`index-${name}.parquet`))).map((line) => line.split(",")[0]);
    assert.deepEqual(await firstCells("shuffled"), ['""', "5", "0", "2"]);
    assert.deepEqual(await firstCells("range"), ['""', "2", "4", "6"]);
    const named = await linesOf(file("index-named.parquet"));
    assert.deepEqual(named, ['"score","side","hired"', '0.1250,"East",1', '0.25,"East",0']);
  });

  test("columns that are named by numbers keep their names", async () => {
    const table = await readTable(file("numbered.parquet"));
    assert.deepEqual([namesOf(table), table.rows, table.warnings], [["0", "1"], 2, []]);
  });

  test("too many rows, another compression and a sheet are refused", async () => {
    await refuses(readTable(file("long.parquet")), "too-large", "2,000,001 rows");
    await refuses(readTable(file("pandas-brotli.parquet")), "unreadable-file", "brotli", "snappy");
    await refuses(readTable(file("polars-zstd.parquet"), { sheet: 1 }), "bad-option", "workbook");
  });
});

describe("every format", () => {
  const NAMES = ["book.xlsx", "book.xls", "book.ods", "pandas-snappy.parquet"];

  test("may be gzipped, in one member or in several", async () => {
    for (const bytes of [Buffer.from(CSV), ...NAMES.map(file)]) {
      await assertIsTheTable(gzipSync(bytes));
      const members = [bytes.subarray(0, 2), bytes.subarray(2, 50), bytes.subarray(50), ""];
      await assertIsTheTable(Buffer.concat(members.map((member) => gzipSync(member))));
    }
    const cut = Buffer.concat([gzipSync(CSV), gzipSync(CSV).subarray(0, 40)]);
    await refuses(readTable(cut), "unreadable-file", "gzip file is damaged");
  });

  test("may be joined", async () => {
    for (const partner of [workbook({ Data: [HEADER, ...ROWS] }), file("pandas-snappy.parquet")]) {
      const joined = await api.join(`age,town\n${ROWS.map((_, at) => `${30 + 2 * at},Ely\n`).join("")}`, partner);
      assert.deepEqual(namesOf(joined), ["age", "town", ...HEADER]);
    }
  });

  test("is called damaged when it is cut short", async () => {
    for (const bytes of NAMES.map(file))
      for (const share of [0.1, 0.5, 0.9])
        await refuses(readTable(bytes.subarray(0, share * bytes.length)), "unreadable-file", "cut short");
  });

  test("can be cancelled", async () => {
    for (const name of NAMES) await refuses(readTable(file(name), { signal: AbortSignal.abort() }), "cancelled");
  });
});

describe("other files", () => {
  const NAMED = {
    ...{ "old.dta": "Stata", "new.dta": "Stata", "table.sav": "SPSS", "table.por": "SPSS", "table.xpt": "SAS" },
    ...{ "table.feather": "Feather", "table.pkl": "pickle", "table.csv.bz2": "bzip2", "table.csv.xz": "xz" },
    ...{ "table.csv.zip": "zip archive", "table.csv.tar.gz": "tar archive", "image.pdf": "PDF", "image.png": "PNG" },
    ...{ "image.jpg": "JPEG", "image.gif": "GIF", "image.webp": "WebP", "image.tiff": "TIFF", "image.bmp": "BMP" },
  };

  test("are refused by name, also inside gzip", async () => {
    for (const [name, format] of Object.entries(NAMED))
      await refuses(readTable(file(`refused/${name}`)), "unreadable-file", format);
    await refuses(audit(gzipSync(file("refused/new.dta")), ROLES), "unreadable-file", "Stata");
    await refuses(readTable(String(file("refused/image.pdf"))), "unreadable-file", "PDF");
    await refuses(readTable(zipSync({ "word/document.xml": strToU8("<a/>") })), "unreadable-file", "Word");
  });

  test("a table whose header starts like one of them is read", async () => {
    for (const name of ["BMI", "PAR1", "GIF89a", "ARROW1", "RIFF", "PK", "X", "BZh1", "MM", "%PDF"]) {
      const text = `${name},${CSV.replace(/\n(?=.)/g, "\n1,")}`;
      for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`, "utf16le")])
        assert.equal((await readTable(bytes)).columns[0].name, name);
    }
  });
});

test("the collected workbooks give their answers", needsOutside("shared/inputs/columns.json"), async () => {
  const cases = new Map(JSON.parse(outside("shared/inputs/columns.json")).map((entry) => [entry.name, entry]));
  const run = (name) => audit(Buffer.from(cases.get(name).base64, "base64"), cases.get(name).options);
  for (const name of ["hidden-first-sheet", "notes-sheet-first", "merged-group-cells"]) {
    const { rows, groups } = await run(name);
    assert.deepEqual([rows.used, groups.length], [16, 2]);
    for (const { rates } of groups) near(rates.baseRate.value, 0.5);
  }
  for (const name of ["formulas-never-calculated", "stata-file"])
    await refuses(run(name), "unreadable-file", ...cases.get(name).error);
});
