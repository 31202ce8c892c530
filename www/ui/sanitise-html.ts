// Makes a lecturer's HTML safe to show. The page's content policy is the second guard.
import DOMPurify, { type Config } from "dompurify";

const CONFIG: Config = {
  // KaTeX's MathML needs the first two, and they hold only text.
  ADD_TAGS: ["semantics", "annotation"],
  // A section would be a slide, and the rest would reach beyond this one.
  FORBID_TAGS: ["section", "style", "form", "dialog", "video", "audio", "source", "track", "map", "area"],
  FORBID_ATTR: ["name", "autofocus", "srcset", "popover", "popovertarget"],
  // reveal.js acts on data attributes.
  ALLOW_DATA_ATTR: false,
  // An id may not be one of the page's own. SVG needs its ids, so they are prefixed and not removed.
  SANITIZE_NAMED_PROPS: true,
};

/** `figures` are the custom elements that may stay. */
export function sanitise(html: string, figures: string[] = []): DocumentFragment {
  const tagNameCheck = (tag: string): boolean => figures.includes(tag);
  const CUSTOM_ELEMENT_HANDLING = { tagNameCheck, attributeNameCheck: /^(?!on|data-)[a-z][a-z-]*$/ };
  const content =
    DOMPurify.sanitize(html, { ...CONFIG, CUSTOM_ELEMENT_HANDLING, RETURN_DOM_FRAGMENT: true }) ??
    new DocumentFragment();
  for (const link of content.querySelectorAll("a[href]:not([href^='#'])")) {
    // Leaving the page would end the lecture, or the work in the lab.
    link.setAttribute("target", "_blank");
    link.setAttribute("rel", "noopener noreferrer");
  }
  for (const table of content.querySelectorAll("table")) table.classList.add("data");
  for (const image of content.querySelectorAll("img:not([src^='data:image/'])")) image.removeAttribute("src");
  return content;
}
