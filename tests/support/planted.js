// A lecturer's files with marked values where students must not look, and a search for them that unpacks everything.
import { gunzipSync, unzipSync } from "fflate";
import { generator } from "./random.js";

const MARK = /PRIVATE[A-Z]+/g;

/** The marks in a file, and in any base64, gzip or zip within it, at any depth. */
export function marksIn(content) {
  const bytes = Buffer.from(content);
  const text = bytes.toString("latin1");
  const inner = [];
  if (text.startsWith("\x1f\x8b\x08")) inner.push(gunzipSync(bytes));
  else if (text.startsWith("PK\x03\x04")) inner.push(...Object.values(unzipSync(bytes)));
  else for (const [run] of text.matchAll(/[A-Za-z\d+/]{16,}/g)) inner.push(Buffer.from(run, "base64"));
  return [...new Set([...(text.match(MARK) ?? []), ...inner.flatMap(marksIn)])].sort();
}

/** A header and 600 people, of whom every sixth has not consented. Only they are in the ward PRIVATEROW. */
export function patients() {
  const random = generator(1);
  const rows = Array.from({ length: 600 }, (_, at) => {
    const [sex, age] = [random() < 0.45 ? "F" : "M", 20 + Math.floor(60 * random())];
    const risk = (age - 20) / 80 + (sex === "F" ? 0.2 : 0.05);
    const ward = at % 6 === 0 ? "PRIVATEROW" : ["North", "South"][Math.floor(2 * random())];
    const consent = at % 6 === 0 ? "PRIVATEREFUSAL" : "PRIVATECONSENT";
    const score = Math.round(100 * (0.7 * risk + 0.3 * random())) / 100;
    const history = `PRIVATEHISTORY, "${Math.floor(1000 * random())}"`;
    return [`PRIVATENAME ${at}`, sex, age, ward, history, consent, Number(random() < risk), score];
  });
  return [["name", "sex", "age", "ward", "history", "consent", "outcome", "score"], ...rows];
}

const cell = (value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

export const csvOf = (rows) => rows.map((row) => `${row.map(cell).join()}\n`).join("");

export const PLOT = `<?xml version="1.0"?><!-- PRIVATESVG -->
<svg xmlns="http://www.w3.org/2000/svg" xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" sodipodi:docname="PRIVATEDOCNAME.svg" width="40" height="20">
<metadata>PRIVATEMETADATA</metadata><style>/* PRIVATECSS */ rect { fill: teal }</style><rect width="40" height="20"/></svg>`;

export const COURSE = `---
title: Care # PRIVATEYAML
data:
  care:
    file: PRIVATEFILE.xlsx
    sheet: PRIVATETAB
    where: consent!=PRIVATEREFUSAL
    merge: ward:East=North|PRIVATEMERGE
    types: history=categorical
---

<!-- PRIVATEPART -->

@use criteria-question <!-- PRIVATEUSE
over two lines -->

## The audit <!-- PRIVATEHEADING -->
<!-- .slide: id="audit" data-timing="180" data-todo="PRIVATEATTRIBUTE" -->

<evenhand-audit table="care" show="rates"></evenhand-audit>

Note: PRIVATENOTE

![For me](PRIVATENOTEIMAGE.svg) [By name](#lab?v=1&example=care&group=name)

---

## By ward

<evenhand-test table="care" group="ward" hypothesis="independence"></evenhand-test>

---

## Text

![A plot](PRIVATEFOLDER/plot.svg)

See <a href="#lab?v=1&amp;example=care&amp;controls=age">the lab</a>. <!-- PRIVATEINLINE \`

PRIVATEPARAGRAPH --> So $a % PRIVATETEX
= b$ and \`<!-- in a span -->\`.

[//]: # (PRIVATEDEFINITION)

\`\`\`html
<!-- in a block -->
Note: in a block
\`\`\`
`;

export const HOMEWORK = `---
title: Care # PRIVATEYAML
table:
  file: PRIVATEFILE.csv
  group: sex
  outcome: outcome
  prediction: score
  where: consent!=PRIVATEREFUSAL
  types: history=categorical
confounder: ward
---

Read this. <!-- PRIVATEINTRODUCTION -->

---

@use rates confounder <!-- PRIVATEUSE -->

## A plot <!-- PRIVATEHEADING
-->

What is $x % PRIVATETEX$? ![A plot](plot.svg) <!-- PRIVATEINLINE

PRIVATEPARAGRAPH -->

- [x] This <!-- PRIVATEOPTION -->
  > PRIVATEWHY
- [ ] That

Answer: PRIVATEANSWER
`;
