// Typesets the tex`…` templates of www/figures/shared/live-formula.ts, so that a figure needs no maths library.
import katex from "katex";
import { parseSync, Visitor } from "vite";

/** Stands for a value while KaTeX works. It is a number, so that it gets a number's height, spacing and MathML. */
const STAND_IN = 987_600;

/**
 * The HTML and MathML of a formula, with `@0@`, `@1@` and so on where its values go.
 * @param {string[]} parts the TeX before, between and after the values
 */
function typeset(parts) {
  const source = parts.reduce((before, part, at) => `${before}\\htmlClass{live}{${STAND_IN + at - 1}}${part}`);
  // Inline, since only then may it break over lines.
  return katex
    .renderToString(`\\displaystyle ${source}`, {
      trust: ({ command }) => command === "\\htmlClass",
      strict: (code) => (code === "htmlExtension" ? "ignore" : "error"),
    })
    .replace(/<annotation[\s\S]*<\/annotation>/, "")
    .replace(/(?<=>)9876\d\d(?=<)/g, (standIn) => `@${Number(standIn) - STAND_IN}@`);
}

/** @returns {import("vite").Plugin} */
export function formulas() {
  return {
    name: "formulas",
    enforce: "pre",
    transform(code, id) {
      if (!id.endsWith(".ts") || !code.includes("tex`")) return undefined;
      /** @type {{ start: number, end: number, text: string }[]} */
      const edits = [];
      new Visitor({
        TaggedTemplateExpression({ tag, quasi: { quasis } }) {
          if (tag.type !== "Identifier" || tag.name !== "tex") return;
          const markup = typeset(quasis.map(({ value }) => value.raw)).replace(/[\\`$]/g, "\\$&");
          // A part's span includes the delimiters on either side of it.
          for (const [at, { start, value }] of quasis.entries())
            edits.push({ start: start + 1, end: start + 1 + value.raw.length, text: at === 0 ? markup : "" });
        },
      }).visit(parseSync(id, code).program);
      return edits
        .sort((first, second) => second.start - first.start)
        .reduce((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), code);
    },
  };
}
