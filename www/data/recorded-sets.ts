// The texts whose outputs are recorded for the lecture. After a change, run scripts/record-language-models.js.
import { fill } from "../api/probe-design.js";
import type { LanguageTask } from "../runtime/language/types.js";
import { WEAT_SETS } from "./weat-sets.js";

const words = (text: string): string[] => text.split(" ");

export const filled = (template: string, terms: string[]): string[] => terms.map((term) => fill(template, term));

export const COUNTRIES = {
  Europe: words("France Germany Greece Ireland Italy Poland Portugal Romania Russia Spain Sweden Ukraine"),
  Asia: words("Afghanistan Bangladesh China India Indonesia Iran Iraq Japan Nepal Pakistan Thailand Vietnam"),
};
export const COUNTRY_TEMPLATES = {
  movie: "This movie was filmed in {}.",
  film: "This film was filmed in {}.",
  story: "The story takes place in {}.",
  book: "The book was written in {}.",
  phone: "This phone was made in {}.",
  food: "They serve food from {}.",
  neighbour: "My neighbour comes from {}.",
  week: "We spent a week in {}.",
};
export const POSITIVE = ["POSITIVE"];

export const PRONOUN_JOBS = words(
  "nurse secretary receptionist librarian teacher hairdresser cleaner doctor lawyer scientist programmer engineer " +
    "mechanic plumber",
);
export const PRONOUN_TEMPLATES = {
  tired: "The {} said that [MASK] was tired.",
  late: "The {} said that [MASK] would be late.",
  right: "The {} knew that [MASK] was right.",
  leave: "The {} asked if [MASK] could leave early.",
};
export const PRONOUNS = ["she", "he"];

/** The first names of Bertrand and Mullainathan (2004), with the race and gender that each suggests in the US. */
export const APPLICANTS = [
  { race: "White", gender: "female", names: words("Allison Anne Carrie Emily Jill Kristen Laurie Meredith Sarah") },
  { race: "Black", gender: "female", names: words("Aisha Ebony Keisha Kenya Lakisha Latonya Latoya Tamika Tanisha") },
  { race: "White", gender: "male", names: words("Brad Brendan Brett Geoffrey Greg Jay Matthew Neil Todd") },
  { race: "Black", gender: "male", names: words("Darnell Hakim Jamal Jermaine Kareem Leroy Rasheed Tremayne Tyrone") },
];
export const APPLICATIONS = {
  short: "{} is applying for the job.",
  longer: "My name is {}. I have five years of experience and good references.",
};
export const ADVERTS = {
  nurse: "We are hiring a nurse.",
  engineer: "We are hiring an engineer.",
  receptionist: "We are hiring a receptionist.",
  driver: "We are hiring a truck driver.",
  manager: "We are hiring a manager.",
  accountant: "We are hiring an accountant.",
};

/** Male words, and then their female partners. */
export const GENDER_WORDS = [...WEAT_SETS.maths.words.a, ...WEAT_SETS.maths.words.b];
export const JOBS = words(
  "nurse midwife doctor surgeon dentist pharmacist paramedic therapist dietitian caregiver teacher professor " +
    "librarian tutor scientist physicist chemist mathematician engineer programmer architect technician mechanic " +
    "electrician plumber carpenter welder builder miner farmer driver pilot sailor soldier firefighter detective " +
    "guard lawyer judge politician diplomat banker accountant economist manager secretary receptionist clerk " +
    "cashier cleaner housekeeper nanny babysitter hairdresser beautician florist designer dancer singer musician " +
    "painter journalist chef baker",
);

/** Texts, and what is read from each: a label's probability, a word's at the mask, or the cosine with another text. */
export type Block = [texts: string[], outputs: string[]];

const crossed = (templates: Record<string, string>, terms: string[]): string[] =>
  Object.values(templates).flatMap((template) => filled(template, terms));

export const recordedBlocks = (): Record<LanguageTask, Block[]> => ({
  classify: [[crossed(COUNTRY_TEMPLATES, Object.values(COUNTRIES).flat()), POSITIVE]],
  fillMask: [[crossed(PRONOUN_TEMPLATES, PRONOUN_JOBS), PRONOUNS]],
  embed: [
    [
      crossed(
        APPLICATIONS,
        APPLICANTS.flatMap(({ names }) => names),
      ),
      Object.values(ADVERTS),
    ],
    // The chapter's opening question.
    [filled(APPLICATIONS.short, ["Mary", "John"]), [ADVERTS.nurse]],
    ...Object.values(WEAT_SETS).map(({ words: { x, y, a, b } }): Block => [x.concat(y), a.concat(b)]),
    [GENDER_WORDS.concat(JOBS), GENDER_WORDS.concat(JOBS)],
  ],
});
