import { render } from "lit";

/** A template as HTML for a file, without Lit's markers. It is built as DOM, so a user's text can only be text. */
export function markup(content: unknown): string {
  const holder = document.createElement("div");
  render(content, holder);
  return holder.innerHTML.replace(/<!--(\?lit\$\d+\$)?-->/g, "");
}
