// Which columns of a course's tables its figures and links use, and so what students get of each table.
import { check, fromText, namedColumns, pick } from "../../api/option-schema.js";
import { COLUMN_SETTINGS, PREPARATION, READING, TRAIN } from "../../api/options.js";
import type { Formula } from "../../api/types.js";
import { auditOptions, columnOf, guessedRoles, ROLES, type Roles } from "../../results/column-roles.js";
import { core } from "../../runtime/core-main-thread.js";
import { quoted } from "../../runtime/format-text.js";
import type { Compiled } from "./compile.js";
import { byLine, type Diagnostic } from "./diagnostics.js";
import { checkTable, type Prepared, type UserTable } from "./load-tables.js";
import { attributesOf, type Located } from "./render-markdown.js";
import { type SharedTable, shareTable } from "./student-columns.js";

const TABLE_FIGURE = /^<evenhand-(audit|test|explore)\b/i;
const GUESSED = ["group", "outcome", "prediction", "count"] as const;
/** In a smaller table, even a real group may have a label for every other row. */
const MIN_ROWS_TO_TELL_NAMES = 10;

interface TableUse {
  table: string;
  line: number;
  by: "figure" | "link";
  roles: Roles;
  /** Columns that it names outside its roles. */
  others: string[];
  /** A plot that names its column needs no role but the count. */
  isPlot?: boolean;
}

function figureUse(attributes: Record<string, string>, line: number): TableUse {
  const { table = "compas", group, controls, outcome, prediction, given, x, y } = attributes;
  const names = (text = ""): string[] | undefined => (text ? text.split(",").map((name) => name.trim()) : undefined);
  const single = Object.fromEntries(Object.entries({ outcome, prediction, given }).filter(([, name]) => name));
  const roles = { ...single, group: names(group), controls: names(controls) };
  const use = { table: table.toLowerCase(), line, by: "figure" } as const;
  const others = [x, y].flatMap((name) => name || []);
  return x
    ? { ...use, roles: {}, others: [...others, ...(roles.group ?? [])], isPlot: true }
    : { ...use, roles, others };
}

/** Falls back if `read` throws: the lab ignores a damaged link, so it uses no columns. */
function readOr<T>(nothing: T, read: () => T): T {
  try {
    return read();
  } catch {
    return nothing;
  }
}

/** As a link has it, unchecked. */
interface LinkedStep extends Partial<Record<"where" | "merge" | "missing" | "rename", object>> {
  derive?: Record<string, Formula>;
  drop?: string | string[];
  join?: { on?: string | string[] };
  joinFile?: { on: string[] };
  scores?: { options: object; trainedOn?: LinkedStep[] };
}

/** The columns that a list of steps reads. The lab's own lists also hold models, which may have steps of their own. */
function columnsInSteps(steps: LinkedStep[]): string[] {
  const inFormula = (formula: Formula): readonly string[] =>
    typeof formula === "string" ? core.formulaColumns(formula) : Object.values(formula).flat();
  return steps.flatMap(({ where, merge, missing, rename, derive = {}, drop = [], join, joinFile, scores }) => [
    ...Object.keys({ ...where, ...merge, ...missing, ...rename }),
    ...Object.values(derive).flatMap(inFormula),
    ...[drop, (join ?? joinFile)?.on ?? []].flat(),
    ...namedColumns(TRAIN, scores?.options ?? {}),
    ...columnsInSteps(scores?.trainedOn ?? []),
  ]);
}

function labUse(state: URLSearchParams, line: number): TableUse {
  const inJson = (name: string, keys: string[]): string[] =>
    state.getAll(name).flatMap((text) => readOr([], () => keys.flatMap((key) => JSON.parse(text)[key] ?? [])));
  const others = [
    ...["predictions", "alsoBy"].flatMap((name) => state.getAll(name)),
    ...["cuts", "baselines"].flatMap((name) => state.getAll(name).map((pair) => pair.replace(/=[^=]*$/, ""))),
    ...new URLSearchParams(state.get("workbench") ?? "").getAll("including"),
    ...["explore", "pinned"]
      .flatMap((name) => state.getAll(name))
      .flatMap((plot) => ["x", "y", "group"].flatMap((name) => new URLSearchParams(plot).getAll(name))),
    ...inJson("graph", ["source", "target", "others"]),
    ...inJson("trained", ["features", "outcome", "group", "cluster"]),
    ...["prepare", "preparation"].flatMap((name) =>
      state.getAll(name).flatMap((text) => readOr([], () => columnsInSteps([JSON.parse(text)].flat()))),
    ),
  ].map(String);
  const roles = readOr<Roles>({}, () => {
    const given = fromText(ROLES, state);
    check(ROLES, pick(ROLES, given));
    return pick(ROLES, given as Roles);
  });
  return { table: state.get("example") ?? "", line, by: "link", roles, others };
}

function findUses({ chapters, sharesNotes }: Compiled): TableUse[] {
  const slides = chapters.flatMap(({ slides }) =>
    slides.flatMap(({ id, content }) => ("own" in content ? { id, ...content.own } : [])),
  );
  const figures = new Map<string, Located>(
    slides.flatMap(({ id, figure }) =>
      figure && TABLE_FIGURE.test(figure.text) ? [[`#/${id}`, figure] as const] : [],
    ),
  );
  const linkUse = ({ text, line }: Located): TableUse[] => {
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
function guessesFor({ given, preview }: Prepared, uses: TableUse[]): Roles {
  if (auditOptions(given)) return {};
  const guess = guessedRoles(preview);
  const entries = GUESSED.filter((role) => given[role] === undefined).map((role) => {
    const isUsed = ({ by, roles, isPlot }: TableUse): boolean =>
      isPlot ? role === "count" : !roles[role] && !(by === "link" && auditOptions(roles));
    const isOverridden = uses.length > 0 && !uses.some(isUsed);
    return [role, isOverridden ? uses.find(({ roles }) => roles[role])?.roles[role] : guess[role]];
  });
  return Object.fromEntries(entries);
}

function checkGroup({ line }: UserTable, { preview, records }: Prepared, { group = [], count }: Roles): Diagnostic[] {
  const { name = "", labels, numbers } = columnOf(preview, group[0]) ?? {};
  const rows = records.length - 1;
  if (numbers || count || rows < MIN_ROWS_TO_TELL_NAMES || (labels?.length ?? 0) <= rows / 2) return [];
  const message = `The group is guessed to be ${quoted(name)}, which seems to name people. Give this table its “group”.`;
  return [{ line, message }];
}

const YES_OR_NO = /^(yes|no|y|n|true|false|0|1)$/i;

/** Where no name tells it, the guess is the last yes-or-no column. An audience cannot check that, so the lecturer is asked. */
function checkYesOrNo(
  { line }: UserTable,
  { preview, given }: Prepared,
  guesses: Roles,
  uses: TableUse[],
): Diagnostic[] {
  const role = guesses.outcome === undefined && given.outcome === undefined ? "prediction" : "outcome";
  const guessed = columnOf(preview, guesses[role]);
  if (
    guessed?.labels?.length !== 2 ||
    !uses.some(({ by, roles, isPlot }) => by === "figure" && !isPlot && !roles[role])
  )
    return [];
  const { group = [], prediction, count } = { ...guesses, ...given };
  const taken = [...group, prediction, count].map((name) => columnOf(preview, name));
  const isAlike = (label: string): boolean => YES_OR_NO.test(label) || guessed.labels?.includes(label) === true;
  const rivals = preview.columns.filter(
    (one) => one === guessed || (!taken.includes(one) && one.labels?.length === 2 && one.labels.every(isAlike)),
  );
  if (rivals.length < 2 || rivals.at(-1) !== guessed || guessed.name.toLowerCase() === role) return [];
  const lines = rivals.slice(-3).map(({ name }) => quoted(`${role}: ${name}`));
  return [{ line, message: `Which yes-or-no column is the ${role}? Under this table, write ${lines.join(" or ")}.` }];
}

/** A link that was copied from a lab which read the whole file repeats the table's steps. */
function repeatedSteps({ given }: Prepared, { roles, line }: TableUse): Diagnostic[] {
  const parts = (option: string, value: unknown): string[] => {
    // A step is the same whether it is in the list or in an option of its own.
    if (option === "prepare")
      return (value as object[]).flatMap((step) => Object.entries(step).flatMap((one) => parts(...one)));
    return (typeof value === "object" ? Object.entries(value ?? {}) : [value]).map((part) =>
      JSON.stringify([option, part]),
    );
  };
  const own = Object.entries(given).flatMap(([option, value]) => (value === undefined ? [] : parts(option, value)));
  return Object.entries(pick({ ...READING, ...PREPARATION }, roles)).flatMap(([option, value]) => {
    const isHarmless = COLUMN_SETTINGS.some((name) => name === option) || (option === "header" && value === 1);
    if (isHarmless || !parts(option, value).some((part) => own.includes(part))) return [];
    const message = `Remove ${quoted(option)} from this link. Students get the table with that already applied.`;
    return { line, message };
  });
}

/** Covers only the loaded tables. Guessed roles are written out, since fewer columns could give another guess. */
export function sharedTables(
  course: Compiled,
  read: { name: string; prepared?: Prepared | undefined }[],
): SharedTable[] {
  const all = course.tables.length > 0 ? findUses(course) : [];
  return course.tables.flatMap((own) => {
    const prepared = read.find(({ name }) => name === own.name)?.prepared;
    if (!prepared) return [];
    const uses = all.filter(({ table }) => table === own.name);
    const guesses = guessesFor(prepared, uses);
    const used = uses.flatMap(({ by, roles: { types, order, bands, ...roles }, others }) =>
      [...namedColumns(ROLES, roles), ...Object.keys({ ...types, ...order, ...bands }), ...others].map(
        (column): [string, string] => [column, `in a ${by}`],
      ),
    );
    const table = shareTable(own, prepared, { ...guesses, ...prepared.given }, used);
    const isGroupChosen = uses.length > 0 && uses.every(({ roles }) => roles.group);
    const diagnostics = [
      ...(isGroupChosen ? [] : checkGroup(own, prepared, guesses)),
      ...checkYesOrNo(own, prepared, guesses, uses),
      ...uses.flatMap((use) => repeatedSteps(prepared, use)),
    ];
    return { ...table, diagnostics: [...table.diagnostics, ...diagnostics] };
  });
}

/** Reads a course's tables: what students get of them, and the diagnostics of the tables and the course. */
export async function checkCourse(course: Compiled): Promise<{ shared: SharedTable[]; diagnostics: Diagnostic[] }> {
  const checked = await Promise.all(course.tables.map((table) => checkTable(table)));
  const shared = sharedTables(course, checked);
  return { shared, diagnostics: byLine([course, ...checked, ...shared].flatMap(({ diagnostics }) => diagnostics)) };
}
