// A table with its columns in their roles, read as the lab would read it.

import { check, pick } from "../api/option-schema.js";
import { PREPARATION, READING } from "../api/options.js";
import type { Table } from "../api/types.js";
import { auditOptions, guessedRoles, NO_ROLES, type Roles, withDefaults } from "../results/column-roles.js";
import { startCore } from "../runtime/core-main-thread.js";
import type { Preview } from "../runtime/generated/types.js";
import { openTable, withTable } from "../runtime/remote-table.js";

export interface TableWithRoles {
  table: Table;
  preview: Preview;
  /** Including the roles that the lab would guess. */
  roles: Roles;
}

/** The caller disposes of the table. Roles that name a group and an outcome or a prediction are taken as whole. */
export async function assignRoles(
  bytes: Uint8Array | string,
  given: Roles,
  signal?: AbortSignal,
  guessesTheRest = !auditOptions(given),
): Promise<TableWithRoles> {
  await startCore();
  const { table, preview: plain } = await openTable(bytes, check(READING, pick(READING, given)), signal);
  try {
    const steps = check(PREPARATION, pick(PREPARATION, given));
    const preview =
      Object.keys(steps).length === 0
        ? plain
        : await withTable(table, (remote) => remote.call("preview", [steps], signal));
    return {
      table,
      preview,
      roles: withDefaults({ ...guessedRoles(preview), ...(!guessesTheRest && NO_ROLES), ...given }, preview),
    };
  } catch (error) {
    table.dispose();
    throw error;
  }
}
