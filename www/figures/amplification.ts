// A model exaggerates a skew in its data, the more so the less it can see.

import { type Chart, dots, label, line, verticalLine } from "../results/chart-types.js";
import { page } from "../runtime/page-module.js";
import { plot } from "../ui/plot.js";
import { define, Figure, sideBySide, type View } from "./shared/base-figure.js";
import { density, scoreAxis, strength } from "./shared/blue-green-groups.js";
import { wholePercent } from "./shared/caption-phrases.js";
import { choice, range, type StateOf } from "./shared/setting-fields.js";

const FIELDS = {
  share: range("Women among the cooks", 0.67, [0.05, 0.95, 0.01], wholePercent, "group-0"),
  cue: strength("Visibility of the person", 1),
  sampling: choice("Training pictures", "found", { found: "Original sample", balanced: "Balanced sampling" }),
};

class Amplification extends Figure<typeof FIELDS> {
  override readonly fields = FIELDS;
  protected override readonly presets = { "Hide the person": { cue: 0.05 }, "Clear view": { cue: 4 } };

  protected override view({ share, cue, sampling }: StateOf<typeof FIELDS>): View {
    const model = page.amplification(share, cue, sampling === "balanced");
    const caption =
      `Women are ${wholePercent(share)} of the cooks, and the model says “woman” for ${wholePercent(model.predicted)}. ` +
      `It is wrong for ${wholePercent(model.negativesMissed)} of the men and ${wholePercent(model.positivesMissed)} of the women.`;
    const cues: Chart = {
      title: "What the model sees (synthetic)",
      summary: "Two overlapping bell curves, for men and women, and the point above which the model says woman.",
      x: scoreAxis("Evidence in the picture", model.densities),
      y: { hidden: true, min: 0, max: 0.44 },
      marks: [
        ...density(model.densities, "negative", "group-1", "Men", true),
        ...density(model.densities, "positive", "group-0", "Women"),
        verticalLine(model.threshold, { colour: "ink", series: "Threshold" }),
        label("says “woman” →", model.threshold, 0.41, { colour: "ink", side: [1, 0] }),
      ],
    };
    const unit = { percent: true, min: 0, max: 1 };
    const curve: Chart = {
      title: "Share of women: data and model",
      summary: caption,
      x: { label: "Women in the data", ...unit },
      y: { label: "Women in the predictions", ...unit },
      marks: [
        line([0, 1], [0, 1], { colour: "neutral", open: true, text: "No amplification" }),
        line(model.shares, model.curve, { colour: "accent", size: 3, text: "The model" }),
        dots([share], [model.predicted], { colour: "accent", size: 8, series: "Now" }),
      ],
    };
    return {
      bar: this.choices("sampling"),
      stage: sideBySide(plot(cues), plot(curve)),
      panel: this.sliders("share", "cue"),
      caption,
    };
  }
}

define("evenhand-amplification", Amplification);
