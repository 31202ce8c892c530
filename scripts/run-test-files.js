// Runs the test files that it is given, two at a time and in the order given. `node --test` would sort them by name.
import { run } from "node:test";
import { spec } from "node:test/reporters";

run({ files: process.argv.slice(2), concurrency: 2 })
  .on("test:fail", ({ todo }) => {
    if (!todo) process.exitCode = 1;
  })
  .compose(new spec())
  .pipe(process.stdout);
