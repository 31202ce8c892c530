// A worker of the core.

import { textOf } from "./decode-file.js";
import * as core from "./generated/core.js";
import type { Addition, Reading } from "./remote-table.js";
import type { Payload } from "./worker-protocol.js";
import { serve } from "./worker-server.js";

async function parse(payload: Payload, reading: Reading, additions: Addition[]): Promise<core.ParsedTable> {
  const table = new core.ParsedTable(await textOf(payload, reading), reading);
  try {
    for (const addition of additions) {
      if ("values" in addition) table.add(table.freeName(addition.name), addition.values);
      else table.join(await textOf(addition.partner), addition.isWritten, addition.on);
    }
    return table;
  } catch (error) {
    table.free();
    throw error;
  }
}

serve(core, { ParsedTable: parse });
