import { LRUCache } from "lru-cache";
import { RevectorError } from "../common/errors.js";
import type { Generation } from "../generation/generation.js";
import { type Encode, excerptOf, fingerprintOf, isSameModel, openModel } from "./model.js";
import { ENCODER } from "./tables.js";

export interface Encoder {
  /** The vector may be shared: never change it. */
  encode: Encode;
}

const REMEMBERED_TEXTS = 2_000;

/** The model last loaded, which the next generation most likely uses too. */
let latest: { fingerprint: Float32Array; encoder: Encoder } | undefined;

async function load(generation: Generation): Promise<Encoder | undefined> {
  if (!generation.snapshot.tableNames.includes(ENCODER.name)) return undefined;
  const { name, fingerprint } = await generation.whole(ENCODER);
  if (latest && isSameModel(latest.fingerprint, fingerprint)) return latest.encoder;
  // A server's other cores are for its other calls.
  const encode = await openModel(name, 1).catch((cause: Error) => {
    throw new RevectorError("unavailable", `This generation was indexed with an encoder. ${cause.message}`, { cause });
  });
  if (!isSameModel(await fingerprintOf(encode), fingerprint))
    throw new RevectorError("unavailable", `The encoder "${name}" has changed since the reindex. Reindex again.`);
  const vectors = new LRUCache<string, Float32Array>({
    max: REMEMBERED_TEXTS,
    fetchMethod: encode,
    ignoreFetchAbort: true,
  });
  latest = { fingerprint, encoder: { encode: (text) => vectors.forceFetch(excerptOf(text)) } };
  return latest.encoder;
}

/** The encoder that a generation was indexed with, if any. */
export function loadEncoder(generation: Generation): Promise<Encoder | undefined> {
  return generation.once(load);
}
