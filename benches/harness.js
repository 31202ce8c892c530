// What the benchmarks share: timing, Python peers on one core, and the table that they print.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { pythonIn } from "../scripts/python/environment.js";
import { attempt, cache, onPath, root, run, stop } from "../scripts/shell.js";

export const BUILT = new URL("../dist/package/node.js", import.meta.url).href;
export const PEAK_MEMORY = new URL("./peak-memory.js", import.meta.url).href;

/** mlconfound fails with newer SciPy. */
export const MLCONFOUND = ["mlconfound==0.21.3", "scipy==1.13.1", "numpy<2", "pandas<2.3", "statsmodels<0.15"];

/** With --alone the peers are left out, which is quicker while tuning. */
export const alone = process.argv.includes("--alone");

export const median = (/** @type {number[]} */ values) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

/** The milliseconds of CPU time that all this process's threads have used. Other programs hardly affect it. */
function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The median time of each piece of work, by a clock in milliseconds. They take turns, so that a busy moment of the
 * machine slows them all alike, and the first turns go uncounted while the engine optimises.
 * @type {(clock: () => number) => (turns: number, ...works: (() => Promise<unknown>)[]) => Promise<number[]>}
 */
const mediansBy =
  (clock) =>
  async (turns, ...works) => {
    /** @type {number[][]} */
    const times = works.map(() => []);
    for (let turn = -2; turn < turns; turn++) {
      for (const [at, work] of works.entries()) {
        const start = clock();
        await work();
        if (turn >= 0) times[at]?.push(clock() - start);
      }
    }
    return times.map(median);
  };

export const medians = mediansBy(() => performance.now());
export const cpuMedians = mediansBy(cpuTime);

/**
 * Installs a peer in an environment of its own, if it is not there, and gives a way to run a script of this folder in it.
 * @param {string} module the one whose import shows that it is installed
 * @param {string[]} packages
 * @returns {(script: string, parameters: string[], input?: string) => string}
 */
export function peer(module, packages) {
  const environment = join(cache, module);
  const python = pythonIn(environment);
  if (!existsSync(python) || !attempt(python, ["-c", `import ${module}`], { stdio: "ignore" })) {
    run(onPath("python3.11", "python3") ?? stop("The benchmark's peers need Python 3.11."), [
      "-m",
      "venv",
      environment,
    ]);
    run(python, ["-m", "pip", "install", "--quiet", ...packages]);
  }
  // A pinned BLAS kernel would slow the peer.
  const { OPENBLAS_CORETYPE: _kernel, OPENBLAS_L2_SIZE: _size, ...inherited } = process.env;
  const env = {
    ...inherited,
    OMP_NUM_THREADS: "1",
    OPENBLAS_NUM_THREADS: "1",
    MKL_NUM_THREADS: "1",
    PYTHONWARNINGS: "ignore",
  };
  return (script, parameters, input = "") =>
    execFileSync(python, [join(root, "benches", script), ...parameters], { env, input, encoding: "utf8" });
}

export const shown = (value = Number.NaN) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const machine = () => `${cpus()[0]?.model}, ${cpus().length} cores, load average ${shown(loadavg()[0])}`;

/** @param {[work: string, time: number, against: string, other: number, ratio: number][]} lines */
export function printTable(lines) {
  console.log(`${machine()}, Node ${process.version}\n`);
  console.log(`| work | ms | against | ms | ratio |\n|${" --- |".repeat(5)}`);
  for (const [work, time, against, other, ratio] of lines) {
    console.log(`| ${work} | ${shown(time)} | ${against} | ${shown(other)} | ${shown(ratio)}× |`);
  }
}
