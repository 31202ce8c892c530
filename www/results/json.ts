/** A result as JSON, with typed arrays as plain lists. */
export const toJson = (result: unknown): string =>
  `${JSON.stringify(result, (_, value) => (ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value), 2)}\n`;
