import { badOption, type Checked, check, type Declarations, pick } from "./option-schema.js";
import { READING } from "./options.js";

/** Validates the options of a call that takes a table. A parsing option gets an error that points to `readTable`. */
export function checkTableCall<D extends Declarations>(declared: D, options: unknown): Checked<D> {
  const given = Object.entries(pick(READING, Object(options)));
  const [option] = given.find(([, value]) => value !== undefined && value !== null) ?? [];
  if (option === undefined) return check(declared, options);
  throw badOption(option, "belongs to readTable. Call that first, and pass on the table that it returns.");
}
