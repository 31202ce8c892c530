// The study's design: controls, clusters and weights. It stays folded until one is set, or a warning asks for one.
import { html, nothing, type TemplateResult } from "lit";
import { listed } from "../../../results/format-text.js";
import type { Preview } from "../../../runtime/generated/types.js";
import type { Settings } from "../../state/settings.js";
import type { ErrorLocation } from "./parsing-controls.js";
import { type Change, columnMenu, columnMenus } from "./role-controls.js";

const OPTIONS = ["controls", "cluster", "weight", "direction"];

const inUse = ({ controls = [], cluster, weight }: Settings): string[] => [
  ...(controls.length > 0 ? ["controls"] : []),
  ...(cluster ? ["clusters"] : []),
  ...(weight ? ["weights"] : []),
];

export function designFields(
  preview: Preview,
  settings: Settings,
  locations: ErrorLocation[],
  change: Change,
  scoreFields: TemplateResult[],
): TemplateResult {
  const isSet = inUse(settings).length > 0 || settings.direction !== undefined || settings.top !== undefined;
  const isWanted = isSet || locations.some(({ option }) => OPTIONS.includes(option ?? ""));
  const control = (at: number): [string, string, string] => [`Control ${at + 1}`, "Nothing", "A column to control for"];
  return html`<details class="folded" ?open=${isWanted}>
    <summary>Controls, clusters and weights${scoreFields.length > 0 ? "; direction and top k" : ""}</summary>
    <div class="fields">
      ${scoreFields}
      ${columnMenu("Cluster", preview, settings.cluster, "Rows are independent", (cluster) => change({ cluster }), "If a person or site has several rows")}
      ${columnMenu("Weight", preview, settings.weight, "None", (weight) => change({ weight }), "Survey weights, not counts of people")}
      ${columnMenus(preview, settings.controls ?? [], control, (controls) => change({ controls }))}
    </div>
    <p class="aside">Do not control for what the group itself affects, such as a job grade: that can hide discrimination.</p>
  </details>`;
}

/** A note for a tool that treats each row as one independent person. */
export function designNote(settings: Settings): TemplateResult | typeof nothing {
  const ignored = inUse(settings);
  if (ignored.length === 0) return nothing;
  return html`<p class="note">This tool does not use the ${listed(ignored)} that you chose. It treats each row as one independent person.</p>`;
}
