// The choice of features, methods and settings.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { listed, quoted } from "../../../results/format-text.js";
import { CONSTRAINTS, LEARNERS, STAGES } from "../../../results/mitigation-names.js";
import type { Constraint, Learner } from "../../../runtime/generated/types.js";
import { INPUT_IDS, METHOD_IDS, METHODS } from "../../../runtime/mitigation-methods.js";
import { field, select, slider } from "../../../ui/controls.js";
import { type Candidate, isOffered, MOST_SPLITS, MOST_STEPS, type Plan } from "../../state/training-plan.js";
import { numberBox } from "../data/role-controls.js";

/** Past this, a table has more columns than could be trained on. */
const MOST_LISTED = 300;

const INPUTS: [Plan["input"], string][] = [
  ["columns", "The columns"],
  ...INPUT_IDS.map((name): [Plan["input"], string] => [name, `Representation: ${METHODS[name].name.toLowerCase()}`]),
];

const toggled = <T>(items: T[], item: T): T[] =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];

const checkbox = (text: string, isOn: boolean, toggle: () => void): TemplateResult =>
  html`<label><input type="checkbox" .checked=${live(isOn)} @change=${toggle} /> ${text}</label>`;

const line = (title: string, boxes: TemplateResult[]): TemplateResult =>
  html`<div class="pick-line" role="group" aria-label=${title}><b>${title}</b><div class="row checks">${boxes}</div></div>`;

export const constraintMenu = (label: string, chosen: Constraint, onChange: (value: Constraint) => void, hint = "") =>
  field(label, select(label, Object.entries(CONSTRAINTS) as [Constraint, string][], chosen, onChange), hint);

function outputsNote(columns: Candidate[]): unknown {
  const outputs = columns.filter(({ isOutput }) => isOutput);
  const copied = outputs.filter(({ isFeature }) => isFeature);
  const names = (some: Candidate[]): string => listed(some.map(({ name }) => quoted(name)));
  if (copied.length > 0) {
    return html`<p class="note">${names(copied)} came from a model. The new models may just copy it, and then the remedies cannot be compared.</p>`;
  }
  if (outputs.length === 0) return nothing;
  return html`<p class="aside">Not ticked: ${names(outputs)}. A new model would only copy the old model’s output.</p>`;
}

type ChangePlan = (changes: Partial<Plan>) => void;

export function featureControls(plan: Plan, columns: Candidate[], change: ChangePlan): TemplateResult {
  const feature = ({ name, isOutput, isFeature }: Candidate): TemplateResult => {
    const list = isOutput ? "including" : "without";
    return checkbox(name, isFeature, () => change({ [list]: toggled(plan[list], name) }));
  };
  const inputs = columns.filter(({ isOutput }) => !isOutput).map(({ name }) => name);
  const every = html`<span class="row">
    <button @click=${() => change({ without: [] })}>All</button>
    <button @click=${() => change({ without: inputs, including: [] })}>None</button>
  </span>`;
  return html`<div>${line("Features", [every, ...columns.slice(0, MOST_LISTED).map(feature)])} ${outputsNote(columns)}</div>`;
}

export const learnerMenu = ({ learner }: Plan, change: ChangePlan, hint = ""): TemplateResult =>
  field(
    "Learner",
    select("Learner", Object.entries(LEARNERS) as [Learner, string][], learner, (learner) => change({ learner })),
    hint,
  );

export function methodControls(plan: Plan, change: ChangePlan): TemplateResult {
  const stageLine = (stage: keyof typeof STAGES): TemplateResult =>
    line(
      STAGES[stage],
      METHOD_IDS.filter((method) => METHODS[method].stage === stage && isOffered(method, plan)).map((method) =>
        checkbox(METHODS[method].name, plan.methods.includes(method), () =>
          change({ methods: toggled(plan.methods, method) }),
        ),
      ),
    );
  const amount = (label: string, name: "splits" | "steps", max: number): TemplateResult =>
    slider({
      label,
      value: plan[name],
      min: 1,
      max,
      step: 1,
      shown: String(plan[name]),
      onInput: (value) => change({ [name]: value }),
    });
  return html`
    <div>${(["before", "during", "after", "represent"] as const).map(stageLine)}</div>
    <div class="fields settings">
      ${field(
        "Learn from",
        select("Learn from", INPUTS, plan.input, (input) => change({ input })),
        "A fair representation aims at parity",
      )}
      ${constraintMenu("Constraint", plan.constraint, (constraint) => change({ constraint }), "For methods that use one")}
      ${learnerMenu(plan, change, "For methods that use one")}
      ${amount("Strengths to try", "steps", MOST_STEPS)} ${amount("Random splits", "splits", MOST_SPLITS)}
    </div>
    ${aimControls(plan, change)}
  `;
}

const AIMS: [Plan["aim"], string][] = [
  ["accuracy", "Accuracy"],
  ["balanced", "Balanced accuracy"],
  ["cost", "A given cost of a miss"],
  ["places", "A fixed number of places"],
];

function aimControls({ aim, missCost, top, postProcess }: Plan, change: ChangePlan): TemplateResult {
  const afterwards = [["nothing", "None"], ...Object.entries(CONSTRAINTS)] as [Plan["postProcess"], string][];
  const box = (label: string, key: "missCost" | "top", value: number, hint: string): TemplateResult =>
    field(
      label,
      numberBox(value, (typed) => change({ [key]: typed !== undefined && typed > 0 ? typed : value })),
      hint,
    );
  return html`<div class="fields settings">
    ${field(
      "Aim",
      select("Aim", AIMS, aim, (chosen) => change({ aim: chosen })),
      "For a rare outcome, not accuracy",
    )}
    ${aim === "cost" ? box("Cost of a miss", "missCost", missCost, "In false alarms") : nothing}
    ${aim === "places" ? box("Places", "top", top, "Of the held-out third, or a share") : nothing}
    ${field(
      "Then thresholds",
      select("Then thresholds", afterwards, postProcess, (chosen) => change({ postProcess: chosen })),
      "Post-processing after each method",
    )}
  </div>`;
}
