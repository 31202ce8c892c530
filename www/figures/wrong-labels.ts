// Labels that are wrong for one group: label bias, which resampling does not correct.

import { type Chart, dots, horizontalLine, line, segments } from "../results/chart-types.js";
import { page } from "../runtime/page-module.js";
import { plot } from "../ui/plot.js";
import { define, Figure, type View } from "./shared/base-figure.js";
import { BLUE, COLOURS, GREEN, scoreAxis, strength } from "./shared/blue-green-groups.js";
import { wholePercent } from "./shared/caption-phrases.js";
import { range, type StateOf } from "./shared/setting-fields.js";

const FIELDS = {
  missed: range("Blue successes mislabelled", 0.36, [0, 0.6, 0.02], wholePercent, BLUE.style.colour),
  blueShare: range("Blue in the sample", 0.2, [0.05, 0.95, 0.05], wholePercent, BLUE.style.colour),
  cue: strength("Quality of the test", 1.2, 0.3),
};

class WrongLabels extends Figure<typeof FIELDS> {
  override readonly fields = FIELDS;
  protected override readonly presets = { Resample: { blueShare: 0.5 }, "Correct the labels": { missed: 0 } };

  protected override view({ missed, cue, blueShare }: StateOf<typeof FIELDS>): View {
    const model = page.wrongLabels(missed, cue, blueShare);
    const [blue, green] = model.tpr.map(wholePercent);
    const caption =
      `The groups are equally able, ${blue === green ? "and" : "yet"} the model hires ${blue} of able Blues and ${green} of able Greens. ` +
      `Measured against the records, its accuracy is ${wholePercent(model.recordedAccuracy)}, the highest possible.`;
    const cutOffs = COLOURS.flatMap(({ name, style }, group) => {
      const at = model.thresholds[group] ?? 0;
      return at > (model.at.at(-1) ?? 0)
        ? []
        : [
            segments([at], [0], [at], [0.5], { colour: style.colour, open: true }),
            dots([at], [0.5], { ...style, size: 8, series: `${name} threshold` }),
          ];
    });
    const chart: Chart = {
      title: "What the model learns from the records (synthetic)",
      summary: caption,
      x: scoreAxis("Test score", model),
      y: { label: "Chance of success", percent: true, min: 0, max: 1 },
      marks: [
        line(model.at, model.truth, { colour: GREEN.style.colour, size: 3.5, text: "Green, and Blue’s true curve" }),
        line(model.at, model.recorded, { colour: BLUE.style.colour, size: 3.5, text: "Blue as recorded" }),
        horizontalLine(0.5, { colour: "muted", size: 1.5, open: true, text: "Hired above this" }),
        ...cutOffs,
      ],
    };
    return { stage: plot(chart), panel: this.sliders("missed", "blueShare", "cue"), caption };
  }
}

define("evenhand-wrong-labels", WrongLabels);
