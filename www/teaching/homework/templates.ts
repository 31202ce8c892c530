// What new homework starts from, and the tasks that can be written into it.
import example from "../../../examples/course/homework.md?raw";
import type { MarkdownSource } from "../../formats/course/course-file.js";
import { QUESTIONS } from "../editor/question-templates.js";
import { inQuotes } from "./parse-metric-query.js";
import type { HomeworkTable } from "./student-tables.js";
import { BANK } from "./task-bank.js";

const ofBank = (names: string[]): MarkdownSource => ({
  markdown: `---\ntitle: Homework 1\n---\n\nThe table is your own, so your numbers will differ from your classmates’.\n\n---\n\n${names.map((name) => `@use ${name}\n`).join("")}`,
  files: new Map(),
});

export const DEFAULT_TEMPLATE = ofBank(["rates", "gaps", "test"]);

export const TEMPLATES: Record<string, () => MarkdownSource> = {
  "New homework": () => DEFAULT_TEMPLATE,
  "The whole bank": () => ofBank(Object.keys(BANK)),
  "The example course’s homework": () => ({ markdown: example, files: new Map() }),
};

export function snippets(dataset: HomeworkTable | undefined): Record<string, string> {
  const [group = ""] = dataset?.groups ?? [];
  const question = `Of those who are selected in the group “${group}”, what share has a positive outcome?`;
  return {
    "A number from the student’s table": `## Precision\n\n${question}\n\n@number PPV of ${inQuotes(group)}`,
    ...QUESTIONS,
  };
}
