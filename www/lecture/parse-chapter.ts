/** The styles of formulas are heavy, so they load only with a slide that has one. */
export async function withFormulaStyles(content: DocumentFragment): Promise<DocumentFragment> {
  if (content.querySelector(".katex")) await import("katex/dist/katex.min.css");
  return content;
}

/** A built-in chapter's HTML as elements. They are inert: no figure among them runs. */
export const parse = async (html: Promise<string>): Promise<DocumentFragment> =>
  withFormulaStyles(Object.assign(document.createElement("template"), { innerHTML: await html }).content);
