// The tables that a lecturer's front matter names, each with any roles for its columns.
import { check, fromText, namedColumns } from "../api/declaration.js";
import { audit } from "../api/index.js";
import type { Audit } from "../api/types.js";
import { type Cast, cast } from "../data/cast.js";
import type { Preview } from "../generated/types.js";
import type { EvenhandError } from "../runtime/error.js";
import { counted, listed, quoted } from "../views/format.js";
import { auditOptions, columnOf, ROLES, type Roles } from "../views/roles.js";
import { keysOf } from "../views/terms.js";
import type { Folder } from "./files.js";
import { knownSettings, type Setting, textIn } from "./front-matter.js";
import { type Problem, unknownName } from "./problems.js";

export interface OwnTable {
  /** As in a link. */
  name: string;
  title: string;
  credit: string;
  bytes: Uint8Array;
  roles: Roles;
  line: number;
  /** Of each role that was given. */
  lines: Record<string, number>;
}

/** As the command's flags would give them. */
const textsOf = ({ texts, settings }: Setting): string[] => [
  ...texts,
  ...settings.map(({ name, texts }) => `${name}=${texts.join("|")}`),
];

/** `NAME: FILE`, or a name with `file` and any other settings under it. */
export function readOwnTable(entry: Setting, folder: Folder, problems: Problem[]): OwnTable | undefined {
  const names = ["file", "title", "credit", ...keysOf(ROLES)] as const;
  const { file, title, credit, ...given } = knownSettings(entry.settings, names, problems);
  const path = entry.texts[0] ?? textIn(file, problems);
  if (path === undefined) {
    problems.push({
      line: entry.line,
      message: `${quoted(entry.name)} needs a file, as in “${entry.name}: loans.csv”.`,
    });
    return undefined;
  }
  const bytes = folder.find(path, file?.line ?? entry.line);
  const lines = Object.fromEntries(Object.entries(given).map(([name, { line }]) => [name, line]));
  const pairs = Object.entries(given).flatMap(([name, setting]) =>
    textsOf(setting).map((text): [string, string] => [name, text]),
  );
  try {
    const roles = fromText(ROLES, pairs);
    check(ROLES, roles);
    const words = { title: textIn(title, problems) ?? entry.name, credit: textIn(credit, problems) ?? "" };
    return bytes && { name: entry.name, ...words, bytes, roles, line: entry.line, lines };
  } catch (error) {
    const { option, message } = error as EvenhandError;
    problems.push({ line: lines[option ?? ""] ?? entry.line, message });
    return undefined;
  }
}

export interface CheckedTable {
  problems: Problem[];
  /** What it holds, in words. */
  description?: string;
  roles?: Roles;
  audit?: Audit;
}

function missingColumns({ roles, line, lines }: OwnTable, preview: Preview): Problem[] {
  const columns = preview.columns.map(({ name }) => name);
  return Object.entries(roles).flatMap(([option, value]) =>
    namedColumns(ROLES, { [option]: value })
      .filter((name) => !columnOf(preview, name))
      .map((name) => ({ line: lines[option] ?? line, message: unknownName("column", name, columns) })),
  );
}

/** Reads and audits it, so that its faults show before a lecture does. */
export async function checkTable(own: OwnTable, signal?: AbortSignal): Promise<CheckedTable> {
  const about = (message: string): string => `In the table ${quoted(own.title)}: ${message}`;
  let opened: Cast | undefined;
  try {
    opened = await cast(own.bytes, own.roles, signal);
    const { table, preview, roles } = opened;
    const description = `${counted(table.rows, "row")} of ${listed(table.columns.map(({ name }) => name))}`;
    const problems = missingColumns(own, preview);
    const options = auditOptions(roles);
    if (problems.length > 0 || !options) return { problems, description };
    return { problems, description, roles, audit: await audit(table, { ...options, signal }) };
  } catch (error) {
    signal?.throwIfAborted();
    const { option, message } = error as EvenhandError;
    // A wrong guess at its roles is for the lab's user to put right.
    const isWarning = opened !== undefined && !auditOptions(own.roles);
    return { problems: [{ line: own.lines[option ?? ""] ?? own.line, message: about(message), isWarning }] };
  } finally {
    opened?.table.dispose();
  }
}

export const WHOEVER_GETS_IT = "Whoever gets the saved course gets this data, every row and column of it:";
