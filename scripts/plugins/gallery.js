// Serves /gallery: every figure on one page, with links to the slides that show it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chapterFolder, ENTRIES, figureFolder } from "../paths.js";
import { root } from "../shell.js";

/** Each slide's id, with the tag of its figure if it has one. */
const readSlides = () =>
  readdirSync(chapterFolder)
    .filter((file) => file.endsWith(".html"))
    .sort()
    .flatMap((file) => readFileSync(join(chapterFolder, file), "utf8").split("<section ").slice(1))
    .map((section) => {
      const tag = /<(evenhand-[\w-]+)/.exec(section)?.[1];
      return { id: /\bid="(.*?)"/.exec(section)?.[1], tag };
    });

function galleryPage() {
  const slides = readSlides();
  const names = readdirSync(figureFolder)
    .flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? [])
    .sort();
  const sections = names.map((name) => {
    const tag = `evenhand-${name}`;
    const uses = slides.filter((slide) => slide.tag === tag);
    const links = uses.map(({ id }) => `<a href="./#/${id}">#/${id}</a>`).join("");
    return `<section id="${name}">
      <header><h2>&lt;${tag}&gt;</h2>${links}</header>
      <${tag} dormant></${tag}>
    </section>`;
  });
  return readFileSync(join(root, "scripts", "plugins", "gallery.html"), "utf8")
    .replace("%EMBED%", `/${ENTRIES.embed}`)
    .replace("<!-- links -->", () => names.map((name) => `<a href="#${name}">${name}</a>`).join(""))
    .replace("<!-- figures -->", () => sections.join("\n"));
}

/** @returns {import("vite").Plugin} */
export function gallery() {
  return {
    name: "gallery",
    configureServer({ middlewares }) {
      middlewares.use("/gallery", (_, response) => response.setHeader("Content-Type", "text/html").end(galleryPage()));
    },
  };
}
