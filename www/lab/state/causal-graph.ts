// The user's causal graph, as stored in the link, and the edits that can be made to it.
import * as v from "valibot";
import { columnOf } from "../../results/roles.js";
import type { PathQuestion, Preview } from "../../runtime/generated/types.js";
import type { GraphNode } from "../../ui/causal-graph.js";
import type { Settings } from "./settings.js";

export const MAX_COLUMNS = 8;

const DRAWING = v.pipe(
  v.string(),
  v.parseJson(),
  v.strictObject({
    source: v.string(),
    target: v.string(),
    others: v.pipe(v.array(v.string()), v.maxLength(MAX_COLUMNS - 2)),
    /** From, to, and whether it is unfair. */
    arrows: v.pipe(v.array(v.tuple([v.string(), v.string(), v.boolean()])), v.maxLength(MAX_COLUMNS ** 2)),
    compared: v.optional(v.string()),
    reference: v.optional(v.string()),
  }),
  v.check(({ source, target, others, arrows }) => {
    const names = new Set([source, target, ...others]);
    const areJoined = arrows.every(([from, to]) => from !== to && names.has(from) && names.has(to));
    return names.size === others.length + 2 && areJoined;
  }),
);

export type Drawing = v.InferOutput<typeof DRAWING>;

/** `undefined` if the text is damaged. */
export function readDrawing(text: string): Drawing | undefined {
  const result = v.safeParse(DRAWING, text);
  return result.success ? result.output : undefined;
}

/** In a crowded graph, weights would hide nodes, so only the list of arrows shows them. */
export const isCrowded = ({ others }: Drawing): boolean => others.length > 2;

export const sizeOf = (drawing: Drawing): [number, number] => (isCrowded(drawing) ? [640, 500] : [480, 340]);

export const columnsOf = ({ source, target, others }: Drawing): string[] => [source, target, ...others];

/** One unfair arrow, from the group to the prediction. `undefined` if the table has no second column. */
export function firstDrawing({ group, prediction, count }: Settings, preview: Preview): Drawing | undefined {
  const preferred = [group?.[0], prediction].flatMap((name) => columnOf(preview, name)?.name ?? []);
  const rest = preview.columns.map(({ name }) => name).filter((name) => name !== count);
  const [source, target] = new Set([...preferred, ...rest]);
  if (source === undefined || target === undefined) return undefined;
  return { source, target, others: [], arrows: [[source, target, true]] };
}

/** Adds an arrow, or removes it if it exists. An opposite arrow is reversed. */
export function withArrow(drawing: Drawing, from: string, to: string): Drawing {
  const rest = drawing.arrows.filter(([a, b]) => !(a === from && b === to) && !(a === to && b === from));
  const wasThere = drawing.arrows.some(([a, b]) => a === from && b === to);
  return { ...drawing, arrows: wasThere ? rest : [...rest, [from, to, false]] };
}

export const withUnfairToggled = (drawing: Drawing, at: number): Drawing => ({
  ...drawing,
  arrows: drawing.arrows.map(([from, to, unfair], other) => [from, to, unfair !== (other === at)]),
});

export const withoutColumn = (drawing: Drawing, name: string): Drawing => ({
  ...drawing,
  others: drawing.others.filter((other) => other !== name),
  arrows: drawing.arrows.filter(([from, to]) => from !== name && to !== name),
});

/** Makes one of the graph's columns the source or the target, in exchange for the one that was. */
export function withRole(drawing: Drawing, role: "source" | "target", name: string): Drawing {
  const swap = (other: string): string => {
    if (other === name) return drawing[role];
    return other === drawing[role] ? name : other;
  };
  const source = swap(drawing.source);
  const target = swap(drawing.target);
  const labels = source === drawing.source ? {} : { compared: undefined, reference: undefined };
  return { ...drawing, source, target, others: drawing.others.map(swap), ...labels };
}

export function questionOf(drawing: Drawing, reference: string | undefined): PathQuestion {
  const columns = columnsOf(drawing);
  const ends = ([from, to]: Drawing["arrows"][number]) => ({ from: columns.indexOf(from), to: columns.indexOf(to) });
  return {
    columns,
    arrows: drawing.arrows.map(ends),
    unfair: drawing.arrows.filter(([, , unfair]) => unfair).map(ends),
    source: 0,
    target: 1,
    compared: drawing.compared,
    reference: drawing.reference ?? reference,
  };
}

/** Nodes on an ellipse, so that arrows avoid them: source left, target right, the rest above and below. */
export function placed(drawing: Drawing): GraphNode[] {
  const angles = drawing.others.map((_, at) => {
    const onThisSide = Math.ceil((drawing.others.length - (at % 2)) / 2);
    const turn = Math.PI * (1 - (Math.floor(at / 2) + 1) / (onThisSide + 1));
    return at % 2 === 0 ? turn : -turn;
  });
  const [width, height] = sizeOf(drawing);
  const across = width / 2;
  const up = height / 2;
  return columnsOf(drawing).map((name, at) => {
    const angle = [Math.PI, 0, ...angles][at] ?? 0;
    return { name, x: across + (across - 70) * Math.cos(angle), y: up - (up - 24) * Math.sin(angle) };
  });
}
