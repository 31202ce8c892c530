/** Apart from the tables themselves, which the command does not carry. */
export const EXAMPLE_NAMES = [
  "adult",
  "compas",
  "berkeley",
  "law",
  "admissions",
  "readmissions",
  "adult-features",
  "law-features",
] as const;
