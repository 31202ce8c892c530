// Four questions about the user's setting, which lead to the criterion that fits it.
import type { Criterion } from "../../results/metric-names.js";

export type Answers = Partial<Record<"quota" | "labels" | "use" | "harm", string | undefined>>;

export interface Advice {
  criterion: Criterion;
  reason: string;
}

export interface Question {
  key: keyof Answers;
  text: string;
  /** An answer with advice ends the guide. One without leads to the next question. */
  options: [value: string, text: string, advice?: Advice][];
}

export const QUESTIONS: Question[] = [
  {
    key: "quota",
    text: "Does a law or policy ask that all groups be selected at similar rates?",
    options: [
      ["yes", "Yes", { criterion: "parity", reason: "The rule is about selection rates, whatever the outcomes are." }],
      ["no", "No"],
    ],
  },
  {
    key: "labels",
    text: "Was the outcome recorded equally reliably for every group?",
    options: [
      ["yes", "Yes"],
      [
        "no",
        "No, or unsure",
        {
          criterion: "parity",
          reason: "The other criteria take the outcome as the truth, so they would inherit its bias.",
        },
      ],
    ],
  },
  {
    key: "use",
    text: "What happens with a prediction?",
    options: [
      ["decides", "It is the decision"],
      [
        "informs",
        "A person uses it as advice",
        { criterion: "sufficiency", reason: "Whoever reads a prediction needs it to mean the same for every group." },
      ],
    ],
  },
  {
    key: "harm",
    text: "Which mistake harms the person?",
    options: [
      [
        "missed",
        "A false negative",
        {
          criterion: "opportunity",
          reason: "Those with a positive outcome should have the same chance of being selected.",
        },
      ],
      [
        "flagged",
        "A false positive",
        { criterion: "odds", reason: "Look first at the false positive rates: they say who is wrongly selected." },
      ],
      ["both", "Both", { criterion: "odds", reason: "Both error rates should be equal across the groups." }],
    ],
  },
];

export function walk(answers: Answers): { asked: Question[]; advice?: Advice } {
  const asked: Question[] = [];
  for (const question of QUESTIONS) {
    asked.push(question);
    const chosen = question.options.find(([value]) => value === answers[question.key]);
    if (!chosen) break;
    if (chosen[2]) return { asked, advice: chosen[2] };
  }
  return { asked };
}

export const adviceFor = (answers: Answers): Advice | undefined => walk(answers).advice;
