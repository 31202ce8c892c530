// Makes a lecturer's HTML safe to show. The page's content policy is the second guard.
import DOMPurify, { type Config } from "dompurify";
import { guard } from "lit/directives/guard.js";
import { withFormulaStyles } from "./formula-styles.js";

const CONFIG: Config = {
  // KaTeX's MathML needs the first two, and they hold only text. A `use` keeps only a reference into its own drawing.
  ADD_TAGS: ["semantics", "annotation", "use"],
  // A section would be a slide, and the rest would reach beyond this one.
  FORBID_TAGS: ["section", "style", "form", "dialog", "map", "area"],
  // A slide is also drawn in the speaker's window, where it would play a second time.
  FORBID_ATTR: ["name", "autofocus", "srcset", "popover", "popovertarget", "autoplay"],
  // reveal.js acts on data attributes.
  ALLOW_DATA_ATTR: false,
  // An id may not be one of the page's own. SVG needs its ids, so they are prefixed and not removed.
  SANITIZE_NAMED_PROPS: true,
};

const PREFIX = "user-content-";
const MEDIA = "video, audio, source, track";

const purifier = DOMPurify();
// A course's recordings are blobs that the page has made, and nothing else may be played.
purifier.addHook?.("uponSanitizeAttribute", (element, attribute) => {
  if (attribute.attrName !== "src" || !element.matches(MEDIA)) return;
  attribute.forceKeepAttr = attribute.attrValue.startsWith("blob:");
  attribute.keepAttr = false;
});

let drawings = 0;

/** Two drawings may both have an “arrow”, and one on a hidden slide is not drawn. So each gets ids of its own. */
function relink(svg: Element, shared: Map<string, string>): void {
  const suffix = ++drawings;
  const all = [svg, ...svg.querySelectorAll("*")];
  for (const element of all.filter(({ id }) => id)) {
    shared.set(element.id.slice(PREFIX.length), `${element.id}-${suffix}`);
    element.id = `${element.id}-${suffix}`;
  }
  const renamed = (id: string): string => shared.get(id) ?? id;
  for (const attribute of all.flatMap(({ attributes }) => [...attributes])) {
    const { localName, value, ownerElement } = attribute;
    if (localName === "href" && value.startsWith("#")) attribute.value = `#${renamed(value.slice(1))}`;
    else if (localName === "href" && ownerElement?.localName === "use") ownerElement.remove();
    else if (/^aria-(labelled|described)by$/.test(localName)) attribute.value = value.replace(/\S+/g, renamed);
    else if (value.includes("url(")) attribute.value = value.replace(/(?<=url\(\s*["']?#)[^"')\s]+/g, renamed);
  }
}

function keepOwnMedia(content: DocumentFragment): void {
  for (const part of content.querySelectorAll(":is(source, track):not([src])")) part.remove();
  for (const player of content.querySelectorAll<HTMLMediaElement>("video, audio")) {
    if (!player.matches("[src], :has(source)")) player.remove();
    if (!player.getAttribute("poster")?.startsWith("data:image/")) player.removeAttribute("poster");
    for (const name of ["controls", "playsinline"]) player.setAttribute(name, "");
    player.preload = "metadata";
  }
}

/** `figures` are the custom elements that may stay. */
export function sanitise(html: string, figures: string[] = []): DocumentFragment {
  const tagNameCheck = (tag: string): boolean => figures.includes(tag);
  const CUSTOM_ELEMENT_HANDLING = { tagNameCheck, attributeNameCheck: /^(?!on|data-)[a-z][a-z-]*$/ };
  const content =
    purifier.sanitize(html, { ...CONFIG, CUSTOM_ELEMENT_HANDLING, RETURN_DOM_FRAGMENT: true }) ??
    new DocumentFragment();
  for (const link of content.querySelectorAll("a[href]:not([href^='#'])")) {
    // Leaving the page would end the lecture, or the work in the lab.
    link.setAttribute("target", "_blank");
    link.setAttribute("rel", "noopener noreferrer");
  }
  for (const table of content.querySelectorAll("table")) table.classList.add("data");
  for (const image of content.querySelectorAll("img:not([src^='data:image/'])")) image.removeAttribute("src");
  // A drawing may use what an earlier one defines.
  const ids = new Map<string, string>();
  for (const svg of content.querySelectorAll("svg:not(svg svg, .katex svg)")) relink(svg, ids);
  keepOwnMedia(content);
  withFormulaStyles(content);
  return content;
}

/** For a template, where it is done again only if the HTML changes. */
export const sanitised = (html: string): unknown => guard([html], () => sanitise(html));
