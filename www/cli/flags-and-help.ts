// Each command's flags, and the help that lists them.
import { oneOf, text } from "../api/option-kinds.js";
import { type Declarations, describe, option, pick, without } from "../api/option-schema.js";
import {
  AUDIT,
  COMPARE,
  EXPLORE,
  FIND_THRESHOLDS,
  JOIN,
  MITIGATE,
  PERMUTATION_TEST,
  POWER,
  PREPARATION,
  READING,
  SIMULATE,
  TRAIN,
} from "../api/options.js";
import { STEP_FLAGS } from "./step-flags.js";

const HELP_COLUMN = 28;
const HELP_WIDTH = 72;

const file = { ...text, placeholder: "FILE" };
const folder = { ...text, placeholder: "DIR" };
const yesOrNo = oneOf("yes", "no");

export const FILES = {
  join: option(file, "A second table, whose columns are put beside the first’s."),
  on: JOIN.on,
  out: option(file, "Saves the table as CSV, with any scores and decisions beside its own columns."),
};

const TABLE_FLAGS = { ...READING, join: FILES.join, on: FILES.on, ...PREPARATION, ...STEP_FLAGS };

const RULE = {
  rule: option(FIND_THRESHOLDS.rule, FIND_THRESHOLDS.rule.help),
  missCost: FIND_THRESHOLDS.missCost,
  setOn: option(file, "An earlier table on which the rule sets the thresholds."),
};

const withTable = (options: Declarations): Declarations => ({
  ...without(options, "signal", "onProgress"),
  ...TABLE_FLAGS,
});

export const FLAGS = {
  serve: { port: option(text, "Where to serve.") },
  explore: withTable(EXPLORE),
  audit: withTable({ ...AUDIT, ...RULE }),
  test: withTable(PERMUTATION_TEST),
  prepare: withTable({ out: FILES.out }),
  train: withTable({
    ...TRAIN,
    apply: option(file, `${TRAIN.apply.help} Then --out saves that one.`),
    out: FILES.out,
  }),
  mitigate: withTable({ ...MITIGATE, out: FILES.out }),
  compare: withTable(COMPARE),
  power: POWER,
  simulate: { ...SIMULATE, out: option(file, "Saves the table.") },
  course: {
    out: option(file, "The course as one page. Default: beside the Markdown, with .html or -lecturer.html for .md."),
    copy: option(
      oneOf("students", "lecturer"),
      "Whose copy. The lecturer’s has the notes and the whole source.",
      "students",
    ),
  },
  homework: {
    out: option(
      folder,
      "Gets homework.html and key.json. A key that is there is revised. Default: beside the Markdown.",
    ),
    key: option(file, "The key to revise, if it is elsewhere."),
    revise: option(yesOrNo, "Goes ahead with a revision that changes the table, or adds or removes tasks.", "no"),
  },
  mark: {
    out: option(folder, "Gets grades.csv and feedback.zip. Default: the current folder."),
    gradebook: option(file, "Your platform’s export. grades.csv is then that file, with one column filled."),
    column: option(text, "The assignment’s name there. An unknown name adds a column. Default: the homework’s title."),
    scale: option(yesOrNo, "Scales totals to that column’s maximum.", "yes"),
  },
} satisfies Record<string, Declarations>;

function helpEntry(flag: string, help: string): string {
  const lines = help.match(new RegExp(`\\S.{0,${HELP_WIDTH}}(?=\\s|$)`, "g")) ?? [];
  return `  ${flag} `.padEnd(HELP_COLUMN) + lines.join(`\n${" ".repeat(HELP_COLUMN)}`);
}

const flagHelp = (flags: Declarations): string =>
  Object.entries(flags)
    .map(([name, flag]) =>
      helpEntry(`--${name} ${flag.placeholder}`, describe(flag) + (flag.repeats ? " May be repeated." : "")),
    )
    .join("\n");

const ownFlags = (command: keyof typeof FLAGS): Declarations =>
  without(FLAGS[command] as Declarations, ...Object.keys(TABLE_FLAGS));

const shared = pick(ownFlags("audit"), ownFlags("test"));

const USAGE = `Usage:
  evenhand [--port N]                 serve the lecture and the lab on this machine
  evenhand explore FILE... [flags]    shares, a histogram or means by bin, by group
  evenhand audit FILE... [flags]      confusion matrices, rates and gaps by group
  evenhand test FILE... [flags]       a conditional permutation test
  evenhand prepare FILE [flags]       the table, filtered and changed, as CSV
  evenhand train FILE... [flags]      out-of-fold scores, coefficients and explanations
  evenhand mitigate FILE... [flags]   train with a method that narrows a gap
  evenhand compare FILE... [flags]    several models’ accuracy and gaps
  evenhand power [flags]              how many rows it takes to show a gap
  evenhand simulate [flags]           a synthetic table with a known bias
  evenhand course FILE.md [flags]     your own course, as one file that opens from disk
  evenhand homework FILE.md [flags]   one file for the whole class, and its key
  evenhand mark KEY FILE... [flags]   grades and feedback, from hand-ins, folders or zips

A table’s FILE is CSV, gzip, .xlsx, .xls, .ods or Parquet, and - is standard input.
With --json, each command prints its whole result as JSON.

Flags of every command that takes a table. After any --join, the steps apply in the order of their flags:
${flagHelp(TABLE_FLAGS)}

Of audit and test:
${flagHelp(shared)}

${(["audit", "test"] as const).map((command) => `Of ${command}:\n${flagHelp(without(ownFlags(command), ...Object.keys(shared)))}`).join("\n\n")}

${(["explore", "prepare", "train", "mitigate", "compare", "power", "simulate", "course", "homework", "mark"] as const)
  .map((command) => `Of ${command}:\n${flagHelp(ownFlags(command))}`)
  .join("\n\n")}`;

/** The help of the command with this name. For any other word, that of every command. */
export function helpFor(word = ""): string {
  const usage = USAGE.split("\n").find((line) => line.startsWith(`  evenhand ${word} `));
  if (!usage || !Object.hasOwn(FLAGS, word)) return USAGE;
  const json = helpEntry("--json", "Prints the whole result as JSON.");
  return `Usage:\n${usage}\n\nFlags:\n${flagHelp(FLAGS[word as keyof typeof FLAGS])}\n${json}`;
}
