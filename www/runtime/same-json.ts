/** For settings and other plain data. The order of keys counts. */
export const isSame = (first: unknown, second: unknown): boolean => JSON.stringify(first) === JSON.stringify(second);
