// `evenhand course`: a lecturer's Markdown and its files, as one page.
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Compiled, compile } from "../course/compile.js";
import { MOST_BYTES, tooLarge } from "../course/files.js";
import { faultsOf, inOrder, type Problem } from "../course/problems.js";
import { withCourse } from "../course/stored.js";
import { checkTable, WHOEVER_GETS_IT } from "../course/tables.js";
import { counted, quoted } from "../views/format.js";
import { toJson } from "../views/json.js";
import type { Invocation } from "./arguments.js";
import { bytesOf, checkTarget, save } from "./files.js";
import { print } from "./output.js";
import { printable } from "./print.js";

const SINGLE_FILE = join(dirname(fileURLToPath(import.meta.url)), "..", "evenhand.html");

/**
 * The files that the Markdown names, in any letter case. Those beside a missing one are listed, empty, so that the
 * nearest can be named.
 */
async function filesNamed(markdown: string, folder: string): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  let total = 0;
  for (const path of compile(markdown, files).folder.missing) {
    const within = posix.dirname(path);
    const entries = await readdir(resolve(folder, within), { withFileTypes: true }).catch(() => []);
    const beside = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => posix.join(within, name));
    const found =
      beside.find((other) => other === path) ??
      beside.find((other) => other.normalize().toLowerCase() === posix.normalize(path).toLowerCase());
    if (found === undefined) {
      for (const other of beside) files.set(other, files.get(other) ?? new Uint8Array());
      continue;
    }
    total += (await stat(resolve(folder, found))).size;
    if (total > MOST_BYTES) throw new Error(tooLarge(total));
    files.set(path, await bytesOf(resolve(folder, found)));
  }
  return files;
}

function report(file: string, problems: Problem[]): void {
  const lines = inOrder(problems).map(({ line, message, isWarning }) =>
    printable(`${file}, line ${line}: ${isWarning ? "Warning: " : ""}${message}`),
  );
  const faults = faultsOf(problems).length;
  if (faults > 0)
    throw new Error([...lines, `Nothing was written: mend ${counted(faults, "fault")} first.`].join("\n"));
  for (const line of lines) console.error(line);
}

const slidesIn = ({ chapters }: Compiled): number => chapters.flatMap(({ slides }) => slides).length;

export async function makeCourse({ files: [file = ""], options, json }: Invocation): Promise<void> {
  if (file === "-" && options.out === undefined) throw new Error("Name the file to write, with --out.");
  const out = String(options.out ?? `${file.replace(/\.(md|markdown|txt)$/i, "")}.html`);
  const markdown = new TextDecoder().decode(await bytesOf(file));
  const course = compile(markdown, await filesNamed(markdown, dirname(file)));
  const checked = await Promise.all(course.tables.map((table) => checkTable(table)));
  report(file, [...course.problems, ...checked.flatMap(({ problems }) => problems)]);

  const { used } = course.folder;
  await checkTarget(out, [file, SINGLE_FILE, ...Array.from(used.keys(), (path) => resolve(dirname(file), path))]);
  await save(out, withCourse(await readFile(SINGLE_FILE, "utf8"), { markdown, files: used }));
  const tables = course.tables.map(({ name }, at) => `  ${name}: ${checked[at]?.description}`);
  const lines = [
    `Wrote ${quoted(out)}: ${counted(slidesIn(course), "slide")} after the cover and the contents.`,
    ...(tables.length > 0 ? [WHOEVER_GETS_IT, ...tables] : []),
  ];
  const result = { out, title: course.title, slides: slidesIn(course), files: [...used.keys()] };
  await print(json ? toJson(result) : lines.map(printable).join("\n"));
}
