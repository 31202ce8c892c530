// The step that scores a column of text. Its scores are stored by text, as a second table is, so it needs no model again.

import * as v from "valibot";
import { placeInColumn, scoresInRows } from "../../../api/probe.js";
import { chooseMeasure, type MeasureOptions, scoresByText, type TextMeasure } from "../../../api/text-measure.js";
import type { Table } from "../../../api/types.js";
import { counted, quoted } from "../../../runtime/format-text.js";
import type { ColumnTexts } from "../../../runtime/generated/types.js";
import type { LanguageModel, ModelControls } from "../../../runtime/language/types.js";
import { withTable } from "../../../runtime/remote-table.js";
import { isSame } from "../../../runtime/same-json.js";
import { TEXT_MEASURE, type TextScores } from "./step.js";

/** The measure is here and not in the step, since a query is the user's text and steps go in links. */
const STORED = v.object({
  version: v.literal(1),
  measure: TEXT_MEASURE,
  scores: v.array(v.tuple([v.string(), v.number()])),
});

export interface StoredScores {
  measure: TextMeasure;
  scores: Map<string, number>;
}

/** What the form asks for. */
export interface ScoringRequest {
  name: string;
  column: string;
  model: LanguageModel;
  options: MeasureOptions;
  onProgress?: ModelControls["onProgress"];
}

/** `undefined` if they are not at hand, or are damaged. */
export function storedScores(
  { fingerprint }: TextScores,
  joined: ReadonlyMap<string, string>,
): StoredScores | undefined {
  try {
    const { measure, scores } = v.parse(STORED, JSON.parse(joined.get(fingerprint) ?? ""));
    return { measure, scores: new Map(scores) };
  } catch {
    return undefined;
  }
}

const textsOf = (table: Table, column: string, signal: AbortSignal): Promise<ColumnTexts> =>
  withTable(table, (remote) => remote.call("texts", [{}, column], signal));

/** Runs the model on the table's texts, and gives what is to be stored. The scores of an `earlier` step are reused. */
export async function scoreColumn(
  table: Table,
  { column, model, options, onProgress }: ScoringRequest,
  earlier: (StoredScores & { model: string }) | undefined,
  signal: AbortSignal,
): Promise<string> {
  const read = await textsOf(table, column, signal);
  const measure = chooseMeasure(model, options, read.texts);
  // Two folders may have one name, so only a model from the hub is sure to be the same.
  const isReusable = earlier?.model === model.name && model.name.includes("/") && isSame(earlier.measure, measure);
  const known = isReusable ? earlier.scores : undefined;
  const scores = await scoresByText(
    model,
    read.texts,
    measure,
    placeInColumn(column, read),
    { signal, onProgress },
    known,
  );
  if (scores.size === 0) throw new Error(`Column ${quoted(column)} has no text to score.`);
  return JSON.stringify({ version: 1, measure, scores: [...scores] });
}

/** A score for each row of the table. Throws if some text has none. */
export async function scoresFor(
  table: Table,
  { column }: TextScores,
  stored: StoredScores | undefined,
  signal: AbortSignal,
): Promise<Float64Array> {
  const read = await textsOf(table, column, signal);
  if (!stored) throw new Error("Its scores were not saved with this work. Edit the step, and run the model again.");
  const lacking = new Set(read.texts.filter((text) => text.trim() !== "" && !stored.scores.has(text))).size;
  if (lacking === 0) return scoresInRows(read, stored.scores);
  const what = `Column ${quoted(column)} now has ${counted(lacking, "text")} with no score.`;
  throw new Error(`${what} Edit the step, and run the model again.`);
}
