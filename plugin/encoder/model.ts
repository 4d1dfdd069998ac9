// Runs a sentence encoder with @huggingface/transformers. That package is an optional peer dependency, so it is
// imported only here, only when an encoder is asked for, and its types are not.

import { RevectorError } from "../common/errors.js";

const PACKAGE = "@huggingface/transformers";

type Pipeline = (text: string, options: { pooling: "mean"; normalize: true }) => Promise<{ data: Float32Array }>;
interface Transformers {
  pipeline(task: "feature-extraction", name: string, options: object): Promise<Pipeline>;
}

/** About the 256 tokens that small encoders are trained on. */
const MOST_CHARACTERS = 1_200;
/** Vectors are padded with zeros to a multiple of this, for the SIMD kernel. */
const LANES = 16;

/** Gives a text's unit vector. */
export type Encode = (text: string) => Promise<Float32Array>;

/** The part of a text that is encoded. */
export function excerptOf(text: string): string {
  return text.slice(0, MOST_CHARACTERS).replace(/\s+/g, " ").trim();
}

async function importTransformers(): Promise<Transformers> {
  try {
    return await import(PACKAGE);
  } catch (cause) {
    const install = `ONNXRUNTIME_NODE_INSTALL=skip npm install ${PACKAGE}`;
    throw new RevectorError("invalid", `An encoder needs ${PACKAGE} beside Revector. Run: ${install}`, { cause });
  }
}

/** `name` is a model on huggingface.co, or a folder. Its 8-bit weights are used if it has any. */
export async function openModel(name: string, threads?: number): Promise<Encode> {
  const { pipeline } = await importTransformers();
  const open = (dtype: string): Promise<Pipeline> =>
    pipeline("feature-extraction", name, { dtype, session_options: { intraOpNumThreads: threads ?? 0 } });
  const model = await open("q8")
    .catch(() => open("fp32"))
    .catch((cause: Error) => {
      const needs = "It must be a model on huggingface.co, or a folder, with tokenizer.json and onnx/model.onnx";
      throw new RevectorError("invalid", `Cannot load the encoder "${name}". ${needs}. ${cause.message}`, { cause });
    });
  // One text at a time: an 8-bit model scales by its whole batch, which would make a vector depend on its neighbours.
  return async (text) => {
    const { data } = await model(excerptOf(text), { pooling: "mean", normalize: true });
    const vector = new Float32Array(LANES * Math.ceil(data.length / LANES));
    vector.set(data);
    return vector;
  };
}

/** A vector that tells one model from another, whatever they are named. */
export function fingerprintOf(encode: Encode): Promise<Float32Array> {
  return encode("A warm, waterproof jacket for long walks in the hills.");
}

/** Processors round differently, so the same model's fingerprints are near, not equal. */
export function isSameModel(a: Float32Array, b: Float32Array): boolean {
  return a.length === b.length && a.reduce((sum, value, index) => sum + value * b[index], 0) > 0.98;
}
