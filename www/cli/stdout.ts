// Standard output, where a failure to write is a failure of the command.
import { fstatSync, writeFileSync } from "node:fs";
import { isatty } from "node:tty";

const STDOUT = 1;

// The failing write's callback gets the error too, and handles it.
process.stdout.on("error", () => {});

async function write(text: string): Promise<void> {
  const target = fstatSync(STDOUT);
  // To a file, process.stdout writes once and does not look how much was taken.
  if (!target.isFIFO() && !target.isSocket() && !isatty(STDOUT)) return writeFileSync(STDOUT, text);
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
}

export async function print(text: string): Promise<void> {
  try {
    await write(text.endsWith("\n") ? text : `${text}\n`);
  } catch (error) {
    // A reader such as `head` may close the pipe early.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") process.exit();
    console.error(`The output could not be written in full: ${(error as Error).message}`);
    process.exit(1);
  }
}
