import { parseArgs } from "node:util";
import { type Declarations, fromText } from "../api/option-schema.js";
import { FLAGS } from "./flags-and-help.js";
import { isStepFlag, stepsFrom } from "./step-flags.js";
import { expandWildcards } from "./wildcards.js";

export interface Invocation {
  command: keyof typeof FLAGS | "help" | "version";
  files: string[];
  options: Record<string, unknown>;
  json: boolean;
  port: number | undefined;
  /** The command whose help is asked for. */
  topic?: string | undefined;
}

const SWITCHES = ["json", "help", "version"];

const isCommand = (word: string): word is keyof typeof FLAGS => Object.hasOwn(FLAGS, word);

function fail(message: string): never {
  throw new Error(`${message} See evenhand --help.`);
}

/** `--miss-cost` is `--missCost`. */
const camelCase = (word: string): string =>
  word.replace(/^--[a-z-]+/, (flag) => `--${flag.slice(2).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase())}`);

const SWITCH_FLAGS = Object.values(FLAGS)
  .flatMap((flags: Declarations) => Object.entries(flags))
  .flatMap(([name, { isSwitch }]) => (isSwitch ? `--${name}` : []));

const withSwitchValue = (word: string, at: number, words: string[]): string =>
  SWITCH_FLAGS.includes(word) && !["true", "false"].includes(words[at + 1] ?? "") ? `${word}=true` : word;

export function parse(words: string[]): Invocation {
  const valued = Object.values(FLAGS)
    .flatMap(Object.keys)
    .map((name) => [name, { type: "string" }]);
  // Strict parsing would refuse a value such as -1, so the tokens are checked below.
  const { tokens, positionals, values } = parseArgs({
    args: words.map(camelCase).map(withSwitchValue),
    options: Object.fromEntries(valued),
    strict: false,
    tokens: true,
  });
  const [command = "serve", ...named] = positionals;
  const files = named.flatMap(expandWildcards);
  const plain = { files, options: {}, json: "json" in values, port: undefined };
  if (command === "help") return { ...plain, command, topic: named[0] };
  if ("help" in values || "h" in values) return { ...plain, command: "help", topic: command };
  if ("version" in values) return { ...plain, command: "version" };
  if (!isCommand(command)) fail(`There is no command “${command}”.`);

  const entries = tokens.flatMap((token): [string, string][] => {
    if (token.kind !== "option" || SWITCHES.includes(token.name)) return [];
    if (!Object.hasOwn(FLAGS[command], token.name)) fail(`There is no flag ${token.rawName} for this command.`);
    if (token.value === undefined || (!token.inlineValue && token.value.startsWith("--")))
      fail(`The flag ${token.rawName} needs a value.`);
    return [[token.name, token.value]];
  });
  if (command === "course" && files.length !== 1) fail("Name one Markdown file to make a course of.");
  if (command === "homework" && files.length !== 1) fail("Name one Markdown file to make homework of.");
  if (command === "mark" && files.length === 0) fail("Name the key, and then the hand-ins: files, folders or zips.");
  const takesFiles = "header" in FLAGS[command] || ["course", "homework", "mark"].includes(command);
  if (takesFiles && files.length === 0) fail(`Name a file to ${command}.`);
  if (!takesFiles && command !== "serve" && files.length > 0)
    fail(`The command ${command} takes no file, but is given “${files[0]}”.`);
  if (files.length > 1 && command !== "mark" && (command === "prepare" || "out" in values))
    fail("One table is written, so name one file.");
  if ("on" in values && !("join" in values)) fail("The flag --on needs --join, with the second table.");
  const { port, ...options } = fromText(
    FLAGS[command],
    entries.filter(([name]) => !isStepFlag(name)),
  );
  const prepare = stepsFrom(entries);
  if (prepare.length > 0) options.prepare = prepare;
  if (port !== undefined && !(/^\d+$/.test(String(port)) && Number(port) < 65_536))
    fail(`The port must be from 0 to 65535, but is “${port}”.`);
  return { ...plain, command, options, port: port === undefined ? undefined : Number(port) };
}
