// Running other programs. Like all of set-up, this may use nothing that npm has yet to install.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setPriority } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const www = join(root, "www");

/** Tools that set-up fetches. */
export const cache = join(root, ".cache");

/** @type {(message: string) => never} */
export const stop = (message) => {
  console.error(message);
  process.exit(1);
};

/**
 * Runs a program in the project's folder, and says whether it succeeded. Its output goes to standard error, which
 * keeps `npm pack --json` readable.
 * @param {string} program
 * @param {string[]} parameters
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt(program, parameters, options = {}) {
  return spawnSync(program, parameters, { cwd: root, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/** @type {(...call: Parameters<typeof attempt>) => void} */
export const run = (program, parameters, options) => {
  if (!attempt(program, parameters, options)) stop(`Failed: ${program} ${parameters.join(" ")}`);
};

/**
 * Like `run`, but others may run meanwhile.
 * @param {string} program
 * @param {string[]} parameters
 * @param {import("node:child_process").SpawnOptions & { priority?: number }} [options]
 */
export async function runBeside(program, parameters, { priority, ...options } = {}) {
  const child = spawn(program, parameters, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (priority && child.pid) setPriority(child.pid, priority);
  const [status] = await once(child, "exit");
  if (status !== 0) stop(`Failed: ${program} ${parameters.join(" ")}`);
}

/**
 * Runs the command of an installed npm package.
 * @param {string} script its path under node_modules
 * @param {string[]} parameters
 */
export function runTool(script, parameters) {
  run(process.execPath, [join(root, "node_modules", script), ...parameters]);
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.flatMap((at) => [join(at, name), join(at, `${name}.exe`)]));
  return candidates.find((path) => existsSync(path));
}
