import { LRUCache } from "lru-cache";
import { RevectorError } from "../common/errors.js";
import type { Generation } from "../generation/generation.js";
import { withoutDirections } from "./features.js";
import { type Encode, excerptOf, fingerprintOf, isSameModel, openModel } from "./model.js";
import { ENCODER } from "./tables.js";

export interface Encoder {
  /** The vector may be shared: never change it. */
  encode: Encode;
}

const REMEMBERED_TEXTS = 2_000;

/** The model last loaded, which the next generation most likely uses too. */
let latest: { fingerprint: Float32Array; encode: Encode } | undefined;

async function modelOf(name: string, fingerprint: Float32Array): Promise<Encode> {
  if (latest && isSameModel(latest.fingerprint, fingerprint)) return latest.encode;
  // One thread: a server's other cores are for its other calls.
  const encode = await openModel(name, 1).catch((cause: Error) => {
    throw new RevectorError("unavailable", `This generation was indexed with an encoder. ${cause.message}`, { cause });
  });
  if (!isSameModel(await fingerprintOf(encode), fingerprint))
    throw new RevectorError("unavailable", `The encoder "${name}" has changed since the reindex. Reindex again.`);
  latest = { fingerprint, encode };
  return encode;
}

async function load(generation: Generation): Promise<Encoder | undefined> {
  if (!generation.snapshot.tableNames.includes(ENCODER.name)) return undefined;
  const { name, fingerprint, directions } = await generation.whole(ENCODER);
  const model = await modelOf(name, fingerprint);
  const vectors = new LRUCache<string, Float32Array>({
    max: REMEMBERED_TEXTS,
    fetchMethod: async (text) => withoutDirections(await model(text), directions),
    ignoreFetchAbort: true,
  });
  return { encode: (text) => vectors.forceFetch(excerptOf(text)) };
}

/** The encoder that a generation was indexed with, if any. */
export function loadEncoder(generation: Generation): Promise<Encoder | undefined> {
  return generation.once(load);
}
