// For a program that a benchmark runs in a new process.

import { readFileSync } from "node:fs";

/** The most that this process has held. On Linux, `maxRSS` would include what its parent held. */
export function peakMegabytes() {
  const status = process.platform === "linux" ? readFileSync("/proc/self/status", "utf8") : "";
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) / 1000;
}
