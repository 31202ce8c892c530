// Language models for tests: real ones from the hub, and small random ones.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, root } from "../../scripts/shell.js";
import { scratchFolder } from "./folder.js";
import { host } from "./host.js";
import { generator } from "./random.js";

process.env.EVENHAND_CACHE ||= cache;
const MODELS = join(process.env.EVENHAND_CACHE, "models");

const downloaded = new Set();

/** The folder of a model on the hub, which is downloaded once. */
export async function modelFolder(name) {
  const { loadModel } = await import("evenhand");
  if (!downloaded.has(name)) (await loadModel(name)).dispose();
  downloaded.add(name);
  return join(MODELS, name);
}

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz0123456789"];
const SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
const WORDS = "the he she is was said that nurse engineer good bad film . , ! ? ' -".split(" ");

export const TINY = { width: 16, heads: 2, inner: 24, layers: 2, positions: 128 };

/** What each architecture calls its layers. */
export const LAYERS = {
  bert: {
    block: "encoder.layer",
    query: "attention.self.query",
    key: "attention.self.key",
    value: "attention.self.value",
    mixed: "attention.output.dense",
    firstNorm: "attention.output.LayerNorm",
    up: "intermediate.dense",
    down: "output.dense",
    secondNorm: "output.LayerNorm",
    pooler: "bert.pooler.dense",
    transform: "cls.predictions.transform.dense",
    headNorm: "cls.predictions.transform.LayerNorm",
    wordBias: "cls.predictions.bias",
  },
  distilbert: {
    block: "transformer.layer",
    query: "attention.q_lin",
    key: "attention.k_lin",
    value: "attention.v_lin",
    mixed: "attention.out_lin",
    firstNorm: "sa_layer_norm",
    up: "ffn.lin1",
    down: "ffn.lin2",
    secondNorm: "output_layer_norm",
    pooler: "pre_classifier",
    transform: "vocab_transform",
    headNorm: "vocab_layer_norm",
    wordBias: "vocab_projector.bias",
  },
};

/** A model with random weights. It spells any word of plain letters, and knows `words` as single tokens. */
export function tinyParts({ task = "embed", type = "bert", words = [], labels = ["NEGATIVE", "POSITIVE"] } = {}) {
  const { width, heads, inner, layers, positions } = TINY;
  const vocabulary = [...new Set([...SPECIAL, ...WORDS, ...words, ...LETTERS, ...LETTERS.map((one) => `##${one}`)])];
  const names = LAYERS[type];
  const random = generator(123_456_789);
  const tensors = {};
  // Multiples of 1/128, which every type of number holds exactly.
  const add = (name, shape, mean = 0) => {
    const length = shape.reduce((all, size) => all * size);
    tensors[name] = { shape, values: Array.from({ length }, () => mean + Math.round((random() - 0.5) * 128) / 128) };
  };
  const layer = (name, shape, mean) => {
    add(`${name}.weight`, shape, mean);
    add(`${name}.bias`, [shape[0]]);
  };
  add(`${type}.embeddings.word_embeddings.weight`, [vocabulary.length, width]);
  add(`${type}.embeddings.position_embeddings.weight`, [positions, width]);
  if (type === "bert") add("bert.embeddings.token_type_embeddings.weight", [2, width]);
  layer(`${type}.embeddings.LayerNorm`, [width], 1);
  for (let depth = 0; depth < layers; depth++) {
    const block = `${type}.${names.block}.${depth}`;
    for (const part of ["query", "key", "value", "mixed"]) layer(`${block}.${names[part]}`, [width, width]);
    layer(`${block}.${names.up}`, [inner, width]);
    layer(`${block}.${names.down}`, [width, inner]);
    for (const part of ["firstNorm", "secondNorm"]) layer(`${block}.${names[part]}`, [width], 1);
  }
  if (task === "classify") {
    layer(names.pooler, [width, width]);
    layer("classifier", [labels.length, width]);
  } else if (task === "fillMask") {
    layer(names.transform, [width, width]);
    layer(names.headNorm, [width], 1);
    add(names.wordBias, [vocabulary.length]);
  }
  const sizes = {
    bert: { hidden_size: width, num_attention_heads: heads, intermediate_size: inner, num_hidden_layers: layers },
    distilbert: { dim: width, n_heads: heads, hidden_dim: inner, n_layers: layers },
  };
  const head = { classify: "ForSequenceClassification", fillMask: "ForMaskedLM", embed: "Model" }[task];
  const config = {
    model_type: type,
    architectures: [(type === "bert" ? "Bert" : "DistilBert") + head],
    vocab_size: vocabulary.length,
    max_position_embeddings: positions,
    id2label: { ...labels },
    ...sizes[type],
  };
  return { config, vocabulary, tensors };
}

export function safetensors(tensors, dtype = "F32") {
  const header = {};
  let end = 0;
  const data = Object.entries(tensors).map(([name, { shape, values }]) => {
    const { buffer } = Float32Array.from(values);
    // BF16 is the upper half of F32.
    const bytes = Buffer.from(dtype === "BF16" ? new Uint16Array(buffer).filter((_, at) => at % 2).buffer : buffer);
    header[name] = { dtype, shape, data_offsets: [end, end + bytes.length] };
    end += bytes.length;
    return bytes;
  });
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...data]);
}

/** By name. */
export const filesOf = ({ config, vocabulary, tensors }) => ({
  "config.json": JSON.stringify(config),
  "vocab.txt": `${vocabulary.join("\n")}\n`,
  "model.safetensors": safetensors(tensors),
});

let scratch;

export function folderWith(files, name = "tiny") {
  scratch ??= scratchFolder();
  const folder = join(mkdtempSync(join(scratch, "model-")), name);
  mkdirSync(folder);
  for (const [file, content] of Object.entries(files)) if (content) writeFileSync(join(folder, file), content);
  return folder;
}

/** The folder of a model from `tinyParts`. */
export const tinyModel = (options) => folderWith(filesOf(tinyParts(options)));

export const REFERENCE = JSON.parse(readFileSync(new URL("../reference/language.json", import.meta.url), "utf8"));

/**
 * How far a model is from each of its reference values. It also runs in a page, so it uses only its arguments.
 * `reference` is an entry of `REFERENCE`.
 */
export async function referenceErrors(model, { positive = {}, fills = [], cosines = [] }) {
  const texts = Object.keys(positive);
  const labels = texts.length > 0 ? await model.classify(texts) : [];
  const errors = labels.map(({ POSITIVE }, at) => POSITIVE - positive[texts[at]]);
  for (const { text, word, probability } of fills)
    errors.push((await model.fillMask(text, [word]))[word] - probability);
  for (const { a, b, cosine } of cosines) {
    const [first, second] = await model.embed([a, b]);
    errors.push(first.reduce((sum, value, at) => sum + value * second[at], 0) - cosine);
  }
  return errors;
}

/** The same, from the built package in a browser's page, with the model's folder chosen there. */
export async function referenceErrorsIn(page, reference) {
  const site = await host({ "/package/": join(root, "dist", "package") });
  try {
    await page.goto(site.origin);
    await page.setContent('<input type="file" webkitdirectory />');
    await page.setInputFiles("input", await modelFolder(reference.model));
    return await page.evaluate(`(async () => {
      const { loadModel } = await import("/package/index.js");
      const model = await loadModel(document.querySelector("input").files);
      return (${referenceErrors})(model, ${JSON.stringify(reference)});
    })()`);
  } finally {
    site.stop();
  }
}

/** The reference has five decimals. */
export function assertMatches(errors) {
  assert.ok(errors.length > 0 && errors.every((error) => Math.abs(error) < 1e-4), errors.join());
}
