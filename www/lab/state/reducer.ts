// The lab's state, and the one function that changes it. It is pure: what it must know of the table is in the action.

import { without } from "../../api/option-schema.js";
import { guessedRoles } from "../../results/column-roles.js";
import { keysOf } from "../../results/metric-names.js";
import { listed } from "../../runtime/format-text.js";
import type { Preview } from "../../runtime/generated/types.js";
import { isSame } from "../../runtime/same-json.js";
import { swapDependents } from "./dependent-settings.js";
import { type History, historyOf, record, redo, undo } from "./history.js";
import type { Project } from "./project.js";
import { resolveConflict, retryDropped, type SettingConflict, scaleOf } from "./setting-conflicts.js";
import { controlsNamed, controlsOf, inLabTerms, listedQuoted } from "./setting-labels.js";
import { missingColumns, readingOf, type Settings, validationError } from "./settings.js";
import { editSteps, type StepEdit } from "./steps/edit-steps.js";
import { adaptToTable, PER_FILE_OPTIONS, type ReadTable } from "./table-arrival.js";
import type { TableSource } from "./table-source.js";

/** Each table in the history stays in memory. */
const MAX_TABLES = 4;

/** All that Undo restores. Every result follows from it. */
export interface Work {
  project: Project;
  source: TableSource | undefined;
}

export interface LabState {
  history: History<Work>;
  /** Whether the project differs from the link that opened it. */
  isModified: boolean;
  /** What happened to the settings when this table was loaded. */
  notices: string[];
  /** The settings that were chosen for the previous table. */
  carriedOver: (keyof Settings)[];
  /** What the last change did to other settings. */
  sideEffect?: string | undefined;
  /** Why the last input was rejected. */
  inputError?: string | undefined;
}

/** What the user does. Each is an entry in the history. */
type Edit =
  | { type: "change"; changes: Settings; preview: Preview | undefined; label?: string | undefined }
  | { type: "update"; parts: Partial<Project>; label: string; source?: TableSource | undefined }
  | { type: "table"; source: TableSource | undefined; isTyped: boolean }
  /** With a `source`, an example becomes the user's own table. */
  | { type: "steps"; edit: StepEdit; fileColumns: string[]; source?: TableSource | undefined };

/** What the lab finds out later. It belongs to the entry that led to it. */
type Finding =
  | { type: "read"; table: ReadTable; isReopened: boolean }
  | { type: "prepared"; preview: Preview }
  | { type: "conflict"; conflict: SettingConflict }
  | { type: "amend"; parts: Partial<Project>; notice?: string };

export type Action =
  | (Edit & { gesture?: number | undefined })
  | Finding
  | { type: "undo" | "redo" | "dismiss" }
  | { type: "reject"; message: string | undefined };

export const openedState = (work: Work, isModified: boolean): LabState => ({
  history: historyOf(work),
  isModified,
  notices: [],
  carriedOver: [],
});

function edited(state: LabState, work: Partial<Work>, label: string, gesture: number | undefined): LabState {
  const history = record(state.history, { ...state.history.present, ...work }, label, gesture);
  return { ...state, history, isModified: true, sideEffect: undefined, inputError: undefined };
}

function amended(state: LabState, project: Project): LabState {
  return { ...state, history: { ...state.history, present: { ...state.history.present, project } } };
}

function change(state: LabState, action: Action & { type: "change" }): LabState {
  const { changes, preview, gesture } = action;
  const error = validationError(changes);
  if (error) return { ...state, inputError: inLabTerms(error) };
  const before = state.history.present.project;
  const current = { ...before.guessed, ...before.chosen };
  const changed = keysOf(changes).filter((option) => !isSame(changes[option], current[option]));
  // A guess that is confirmed becomes a choice, but there is nothing to undo.
  if (changed.length === 0)
    return { ...amended(state, { ...before, chosen: { ...before.chosen, ...changes } }), inputError: undefined };

  const setsThresholds = changes.threshold !== undefined || changes.thresholds !== undefined;
  const chosen = { ...before.chosen, ...(setsThresholds && { top: undefined }), ...changes };
  // Edits made on the wrong table must not lose the right table's settings.
  const isWrongTable = preview && missingColumns(before.dropped, preview).length > 0;
  const dropped = isWrongTable ? before.dropped : without(before.dropped, ...keysOf(changes));
  // Reading the file in another way gives another table.
  const guessed = isSame(readingOf(chosen), readingOf(before.chosen)) ? before.guessed : undefined;
  const after = { ...before, chosen, dropped, guessed };
  const swapped = preview && guessed ? swapDependents(before, after, changes, preview) : undefined;
  const { project = after, setAside = {} } = swapped ?? {};
  const scale = preview && (setsThresholds || swapped?.project.shelved !== before.shelved) && scaleOf(project, preview);

  const shelved = controlsOf(setAside);
  const isTopReplaced = before.chosen.top !== undefined && setsThresholds && !Object.hasOwn(changes, "top");
  let sideEffect = isTopReplaced ? "The threshold takes the place of “Top k”." : undefined;
  if (shelved.length > 0) sideEffect = `Put aside until you go back to the earlier columns: ${listedQuoted(shelved)}.`;
  const named = changed.filter((option) => changes[option] !== undefined);
  const label =
    action.label ?? `changing ${controlsNamed((named.length > 0 ? named : changed).slice(0, 1)) || "a setting"}`;
  return {
    ...edited(state, { project: { ...project, scale: scale || before.scale } }, label, gesture),
    notices: guessed === before.guessed ? state.notices : [],
    carriedOver: state.carriedOver.filter((option) => !Object.hasOwn(changes, option)),
    sideEffect,
  };
}

const STEP_VERBS = { add: "adding", replace: "editing", remove: "removing", swap: "moving" };

function changeSteps(state: LabState, { edit, fileColumns, source }: Action & { type: "steps" }): LabState {
  const project = editSteps(state.history.present.project, edit, fileColumns);
  const work = source ? { project: { ...project, chosen: without(project.chosen, "example") }, source } : { project };
  const number = edit.kind === "add" ? project.chosen.preparation?.length : edit.at + 1;
  const label = `${STEP_VERBS[edit.kind]} ${edit.kind === "swap" ? "a step" : `step ${number}`}`;
  const carriedOver = state.carriedOver.filter((option) => option !== "preparation");
  return { ...edited(state, work, label, undefined), notices: [], carriedOver };
}

/** Keeps the project, and replaces or removes its table. */
function setTable(state: LabState, source: TableSource | undefined, isTyped: boolean, gesture?: number): LabState {
  const { project: before, source: last } = state.history.present;
  const { chosen, awaitedBy } = before;
  const isNewFile = !awaitedBy && !(isTyped && last?.text !== undefined);
  const reset = isNewFile ? PER_FILE_OPTIONS.filter((option) => chosen[option] !== undefined) : [];
  const controls = controlsOf(Object.fromEntries(reset.map((option) => [option, chosen[option]])));
  const project: Project = {
    ...before,
    table: source && before.table,
    chosen: without(chosen, ...reset),
    guessed: undefined,
    shelved: [],
    joins: awaitedBy ? before.joins : [],
  };
  const { history, ...rest } = edited(state, { project, source }, `${last ? "changing" : "adding"} the table`, gesture);
  const files = [...new Set(history.past.map(({ value }) => value.source))].filter((one) => one && !one.text);
  const oldest = history.past.findLastIndex(({ value }) => value.source && value.source === files.at(-MAX_TABLES));
  return {
    ...rest,
    history: { ...history, past: history.past.slice(oldest + 1) },
    isModified: state.isModified,
    notices: reset.length > 0 ? [`Reading options are reset for each file. Dropped: ${listed(controls)}.`] : [],
    carriedOver: [],
  };
}

function read(state: LabState, table: ReadTable, isReopened: boolean): LabState {
  const before = state.history.present.project;
  // Guessed once, so that no later step moves a role.
  const project = { ...before, guessed: before.guessed ?? guessedRoles(table.preview) };
  const isKnown = isReopened && table.fingerprint === project.table?.fingerprint && !project.awaitedBy;
  if (isKnown) return before.guessed ? state : amended(state, project);
  const { project: adapted, notices, carriedOver } = adaptToTable(project, table);
  return { ...amended(state, adapted), notices: [...state.notices, ...notices], carriedOver };
}

export function reduce(state: LabState, action: Action): LabState {
  const { project } = state.history.present;
  switch (action.type) {
    case "change":
      return change(state, action);
    case "update": {
      const { parts, source, label, gesture } = action;
      return edited(state, { project: { ...project, ...parts }, ...(source && { source }) }, label, gesture);
    }
    case "table":
      return setTable(state, action.source, action.isTyped, action.gesture);
    case "steps":
      return changeSteps(state, action);
    case "prepared":
      return amended(state, retryDropped(project, action.preview));
    case "read":
      return read(state, action.table, action.isReopened);
    case "conflict": {
      const { notices, ...rest } = resolveConflict({ ...project, notices: state.notices }, action.conflict);
      return { ...amended(state, { ...project, ...rest }), notices };
    }
    case "amend":
      return { ...amended(state, { ...project, ...action.parts }), notices: state.notices.concat(action.notice ?? []) };
    case "undo":
    case "redo": {
      const history = (action.type === "undo" ? undo : redo)(state.history);
      return history === state.history ? state : { history, isModified: true, notices: [], carriedOver: [] };
    }
    case "dismiss":
      return { ...state, notices: [], carriedOver: [], sideEffect: undefined };
    case "reject":
      return { ...state, inputError: action.message };
  }
}
