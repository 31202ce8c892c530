/** For settings and other plain data. The order of keys counts. */
export const isSame = (first: unknown, second: unknown): boolean =>
  first === second || JSON.stringify(first) === JSON.stringify(second);
