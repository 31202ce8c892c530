const numbers = new WeakMap<object, number>();
let last = 0;

/** A unique id for an object, so that a job can detect a changed file without reading it. */
export function objectId(thing: object): number {
  const number = numbers.get(thing) ?? ++last;
  numbers.set(thing, number);
  return number;
}
