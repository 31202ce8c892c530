// Which columns of a course's tables its figures and links use, and so what students get of each table.
import { check, fromText, namedColumns, pick } from "../../api/declaration.js";
import { PREPARATION, READING } from "../../api/options.js";
import { quoted } from "../../results/format-text.js";
import { auditOptions, columnOf, guessedRoles, ROLES, type Roles } from "../../results/roles.js";
import type { Compiled } from "./compile.js";
import { byLine, type Problem } from "./problems.js";
import { attributesOf, type Mention } from "./render-markdown.js";
import { type SharedTable, shareTable } from "./shared-table.js";
import { checkTable, type OwnTable, type Prepared } from "./tables.js";

const TABLE_FIGURE = /^<evenhand-(audit|test)\b/i;
const GUESSED = ["group", "outcome", "prediction", "count"] as const;
/** In a smaller table, even a real group may have a label for every other row. */
const MIN_ROWS_TO_TELL_NAMES = 10;

interface Use {
  table: string;
  line: number;
  by: "figure" | "link";
  roles: Roles;
  /** Columns that it names outside its roles. */
  others: string[];
}

function figureUse(attributes: Record<string, string>, line: number): Use {
  const { table = "compas", group, controls, outcome, prediction, given } = attributes;
  const names = (text = ""): string[] | undefined => (text ? text.split(",").map((name) => name.trim()) : undefined);
  const single = Object.fromEntries(Object.entries({ outcome, prediction, given }).filter(([, name]) => name));
  const roles = { ...single, group: names(group), controls: names(controls) };
  return { table: table.toLowerCase(), line, by: "figure", roles, others: [] };
}

/** What a part of a link says. The lab passes over a damaged link, so that uses nothing. */
function readOr<T>(nothing: T, read: () => T): T {
  try {
    return read();
  } catch {
    return nothing;
  }
}

function labUse(state: URLSearchParams, line: number): Use {
  const inJson = (name: string, keys: string[]): string[] =>
    state.getAll(name).flatMap((text) => readOr([], () => keys.flatMap((key) => JSON.parse(text)[key] ?? [])));
  const others = [
    ...["predictions", "alsoBy"].flatMap((name) => state.getAll(name)),
    ...["cuts", "baselines"].flatMap((name) => state.getAll(name).map((pair) => pair.replace(/=[^=]*$/, ""))),
    ...new URLSearchParams(state.get("workbench") ?? "").getAll("including"),
    ...inJson("graph", ["source", "target", "others"]),
    ...inJson("trained", ["features", "outcome", "group", "cluster"]),
  ].map(String);
  const roles = readOr<Roles>({}, () => {
    const given = fromText(ROLES, state);
    check(ROLES, pick(ROLES, given));
    return pick(ROLES, given as Roles);
  });
  return { table: state.get("example") ?? "", line, by: "link", roles, others };
}

function usesIn({ chapters, sharesNotes }: Compiled): Use[] {
  const slides = chapters.flatMap(({ slides }) =>
    slides.flatMap(({ id, content }) => ("own" in content ? { id, ...content.own } : [])),
  );
  const figures = new Map<string, Mention>(
    slides.flatMap(({ id, figure }) =>
      figure && TABLE_FIGURE.test(figure.text) ? [[`#/${id}`, figure] as const] : [],
    ),
  );
  const linkUse = ({ text, line }: Mention): Use[] => {
    const [path = "", ...query] = text.split("?");
    const state = new URLSearchParams(query.join("?"));
    const figure = figures.get(path);
    // A link to a slide may set its figure's attributes.
    if (figure) return [figureUse({ ...attributesOf(figure.text), ...Object.fromEntries(state) }, line)];
    return path.startsWith("#lab") ? [labUse(state, line)] : [];
  };
  return [
    ...Array.from(figures.values(), ({ text, line }) => figureUse(attributesOf(text), line)),
    ...slides.flatMap(({ links, noteLinks }) => [...links, ...(sharesNotes ? noteLinks : [])]).flatMap(linkUse),
  ];
}

/** A guess that every figure and link overrides must not bring its column along. */
function guessesFor({ given, preview }: Prepared, uses: Use[]): Roles {
  if (auditOptions(given)) return {};
  const guess = guessedRoles(preview);
  const entries = GUESSED.filter((role) => given[role] === undefined).map((role) => {
    const isUsed = ({ by, roles }: Use): boolean => !roles[role] && !(by === "link" && auditOptions(roles));
    const isOverridden = uses.length > 0 && !uses.some(isUsed);
    return [role, isOverridden ? uses.find(({ roles }) => roles[role])?.roles[role] : guess[role]];
  });
  return Object.fromEntries(entries);
}

function guessedNames({ line }: OwnTable, { preview, records }: Prepared, { group = [], count }: Roles): Problem[] {
  const { name = "", labels, numbers } = columnOf(preview, group[0]) ?? {};
  const rows = records.length - 1;
  if (numbers || count || rows < MIN_ROWS_TO_TELL_NAMES || (labels?.length ?? 0) <= rows / 2) return [];
  const message = `The group is guessed to be ${quoted(name)}, which seems to name people. Give this table its “group”.`;
  return [{ line, message }];
}

/** A link that was copied from a lab which read the whole file repeats the table's steps. */
function repeatedSteps({ given }: Prepared, { roles, line }: Use): Problem[] {
  const parts = (value: unknown): string[] =>
    (typeof value === "object" ? Object.entries(value ?? {}) : [value]).map((part) => JSON.stringify(part));
  const own = new Map(Object.entries(given));
  return Object.entries(pick({ ...READING, ...PREPARATION }, roles)).flatMap(([option, value]) => {
    const isHarmless = option === "decimal" || (option === "header" && value === 1);
    if (isHarmless || !parts(value).some((part) => parts(own.get(option)).includes(part))) return [];
    const message = `Remove ${quoted(option)} from this link. Students get the table with that already applied.`;
    return { line, message };
  });
}

/** Of the tables that have been read. Guessed roles are written out, since fewer columns could give another guess. */
export function sharedTables(
  course: Compiled,
  read: { name: string; prepared?: Prepared | undefined }[],
): SharedTable[] {
  const all = usesIn(course);
  return course.tables.flatMap((own) => {
    const prepared = read.find(({ name }) => name === own.name)?.prepared;
    if (!prepared) return [];
    const uses = all.filter(({ table }) => table === own.name);
    const guesses = guessesFor(prepared, uses);
    const used = uses.flatMap(({ by, roles: { types, bands, ...roles }, others }) =>
      [...namedColumns(ROLES, roles), ...Object.keys({ ...types, ...bands }), ...others].map(
        (column): [string, string] => [column, `in a ${by}`],
      ),
    );
    const table = shareTable(own, prepared, { ...guesses, ...prepared.given }, used);
    const isGroupChosen = uses.length > 0 && uses.every(({ roles }) => roles.group);
    const problems = [
      ...(isGroupChosen ? [] : guessedNames(own, prepared, guesses)),
      ...uses.flatMap((use) => repeatedSteps(prepared, use)),
    ];
    return { ...table, problems: [...table.problems, ...problems] };
  });
}

/** Reads a course's tables: what students get of them, and all that is wrong in them and in the course. */
export async function checkCourse(course: Compiled): Promise<{ shared: SharedTable[]; problems: Problem[] }> {
  const checked = await Promise.all(course.tables.map((table) => checkTable(table)));
  const shared = sharedTables(course, checked);
  return { shared, problems: byLine([course, ...checked, ...shared].flatMap(({ problems }) => problems)) };
}
