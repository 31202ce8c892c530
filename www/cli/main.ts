// The `evenhand` command.
import { type EvenhandError, power, simulate, type Table } from "../api/node.js";
import { pick, without } from "../api/option-schema.js";
import { READING } from "../api/options.js";
import type { ReadOptions } from "../api/types.js";
import { toJson } from "../results/json.js";
import { powerSentences } from "../results/power-analysis.js";
import { sheetNote } from "../results/sheet-note.js";
import type { PowerOptions } from "../runtime/generated/types.js";
import { type Invocation, parse } from "./arguments.js";
import { checkOverwrite, open, save, splitNames } from "./files.js";
import { FILES, helpFor } from "./flags-and-help.js";
import { printable, warningLine, withFlagNames } from "./format-results.js";
import { serve } from "./serve.js";
import { print } from "./stdout.js";
import { ANALYSES, type Command, type Outcome } from "./table-commands.js";

const LISTS_OF_COLUMNS = ["group", "groups", "controls", "features", "predictions", "changeable"];

const reportError = (error: unknown, prefix = ""): void => {
  console.error(printable(prefix + withFlagNames(error as Error)));
  process.exitCode = 1;
};

function splitLists(options: Record<string, unknown>, table: Table): Record<string, unknown> {
  const given = LISTS_OF_COLUMNS.filter((list) => list in options);
  return {
    ...options,
    ...Object.fromEntries(given.map((list) => [list, splitNames(options[list] as string[], table)])),
  };
}

async function analyse(command: Command, file: string, options: Record<string, unknown>): Promise<Outcome> {
  const { join, on, out, apply } = options as { join?: string; on?: string[]; out?: string; apply?: string };
  if (out !== undefined) await checkOverwrite(out, [file, join ?? [], apply ?? []].flat());
  const opened: Table[] = [];
  const openFile = async (name: string): Promise<Table> => {
    // Rows that are matched by position belong to the training table alone.
    const partner = name === apply && name !== file && !on ? undefined : join;
    const table = await open(name, pick(READING, options) as ReadOptions, partner, on);
    opened.push(table);
    const note = sheetNote(table.sheet);
    if (note) console.error(printable(`${name}: ${note}`));
    return table;
  };
  try {
    const table = await openFile(file);
    const settings = splitLists(without(options, ...Object.keys({ ...READING, ...FILES })), table);
    const outcome = await ANALYSES[command](table, settings, openFile);
    if (out !== undefined && outcome.csv) await save(out, await outcome.csv());
    for (const warning of outcome.warnings ?? []) console.error(warningLine(warning));
    return command === "prepare" && out !== undefined
      ? { ...outcome, text: () => `Wrote “${printable(out)}”.` }
      : outcome;
  } finally {
    for (const table of opened) table.dispose();
  }
}

/** One bad file among a class's does not stop the rest. */
async function analyseAll(command: Command, { files, options, json }: Invocation): Promise<void> {
  const several = files.length > 1;
  const entries: object[] = [];
  for (const file of files) {
    try {
      const { result, text } = await analyse(command, file, options);
      if (json) entries.push(several ? { file, result } : result);
      else await print(several ? `== ${printable(file)}\n\n${text()}\n\n` : text());
    } catch (error) {
      reportError(error, several ? `${file}: ` : "");
      const { code, message, option, column, line, step, position } = error as EvenhandError;
      if (several)
        entries.push({
          file,
          error: { code, message, option, column, line, ...(step !== null && { step, position }) },
        });
    }
  }
  if (json && entries.length > 0) await print(toJson(several ? entries : entries[0]));
}

async function runPower({ options, json }: Invocation): Promise<void> {
  const asked = options as unknown as PowerOptions;
  const result = await power(asked);
  await print(json ? toJson(result) : powerSentences(asked, result).join("\n"));
}

async function runSimulate({ options: { out, ...options }, json }: Invocation): Promise<void> {
  const result = await simulate(options);
  if (typeof out === "string") await save(out, result.csv);
  const text = out === undefined ? result.csv : `Wrote “${printable(String(out))}”, from the seed ${result.seed}.`;
  await print(json ? toJson(result) : text);
}

try {
  const invocation = parse(process.argv.slice(2));
  const { command } = invocation;
  if (command === "help") await print(helpFor(invocation.topic));
  else if (command === "version") await print(EVENHAND_VERSION);
  else if (command === "serve") await print(`evenhand is at ${await serve(invocation.port)}`);
  else if (command === "power") await runPower(invocation);
  else if (command === "simulate") await runSimulate(invocation);
  else if (command === "course") await (await import("./course.js")).makeCourse(invocation);
  else if (command === "homework") await (await import("./homework.js")).makeHomework(invocation);
  else if (command === "mark") await (await import("./mark.js")).markHomework(invocation);
  else await analyseAll(command, invocation);
} catch (error) {
  reportError(error);
}
