const numbers = new WeakMap<object, number>();
let last = 0;

/** A number that stands for one object, so that a job can follow a file without reading it. */
export function identity(thing: object): number {
  const number = numbers.get(thing) ?? ++last;
  numbers.set(thing, number);
  return number;
}
