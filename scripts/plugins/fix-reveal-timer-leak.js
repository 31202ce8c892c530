// reveal.js starts a timer that `destroy` never stops, and which would keep every closed deck in memory.

const TIMER = /setInterval\(\(\) => \{(?=[^}]*?(\w+\.wrapper)\.scrollTop)/;

/** @returns {import("vite").Plugin} stops that timer once its deck has left the page. */
export function revealTimer() {
  return {
    name: "reveal-timer",
    transform(code, id) {
      if (!id.endsWith("/reveal.js/dist/reveal.mjs")) return undefined;
      if (!TIMER.test(code))
        throw new Error("The timer was not found in reveal.js. If it is gone, remove this plugin.");
      return code.replace(TIMER, "const scrollTimer = $& if (!$1.isConnected) clearInterval(scrollTimer);");
    },
  };
}
