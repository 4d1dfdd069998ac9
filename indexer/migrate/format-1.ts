// What a format 1 store holds, as far as a migration reads it. Nothing outside this folder knows these shapes.

import { Decoder } from "cbor-x";
import type { Manifest } from "../../plugin/stores/contract/manifest.js";
import type { Snapshot } from "../../plugin/stores/contract/store.js";

const cbor = new Decoder({ useRecords: false, mapsAsObjects: true });

export type OldManifest = Manifest & {
  /** When the catalogue's file was saved, in ms. */
  catalogueTime?: number;
};

/** The weights that search learned from the requests, if it did, under today's names for its signals. */
export function learnedWeights({ settings }: OldManifest): Record<string, number> | undefined {
  const { scoring, weights } = settings.search as { scoring: string; weights: [name: string, weight: number][] };
  if (scoring !== "learned") return undefined;
  return Object.fromEntries(
    weights.map(([name, weight]) => [name.replace("nearest facet", "best of the item's vectors"), weight]),
  );
}

/** A key of the journal was a SHA-256 in base64url. */
export function isOldEntry({ key }: { key: string }): boolean {
  return /^[\w-]{43}$/.test(key);
}

/** The items that have a term. */
export interface Format1Postings {
  items: Int32Array;
  /** For each item, the field in which the term weighs most: an index into the `fields` of the table "search". */
  fields: Uint16Array;
  /** For each item, a text that has the term. See `passageOf`. */
  witnesses: Int32Array;
}

/** A row of "terms" holds only the strongest postings when `full` is set, which is the key of them all. */
type Term = Format1Postings & { full?: number };

interface Tables {
  /** One row, "whole". A state is a sum of `STATE`. */
  "item-ids": { states: Uint8Array };
  /** By user id, with the numbers of their reviews. */
  users: { reviews: number[] };
  /** One row, "whole". */
  search: { fields: { name: string }[] };
  /** By Porter stem. */
  terms: Term;
  "full-postings": Format1Postings;
  /** By item number, with the witness of its first description document, and a vector for it and for each request. */
  portraits: { described?: number; facets: Int8Array };
  /** By document number: the documents of the domains review and description, without their items. */
  passages: { text: string };
}

export const FACET_DIMENSIONS = 96;
export const STATE = { inCatalogue: 1, hidden: 2, deleted: 4 };
/** The fields from `request` on are domains whose text was not stored. */
export const FIELD = { review: 3, request: 4 };

/** The document that a witness names. Negative where it names a review or nothing. */
export function passageOf(witness: number): number {
  return -3 - witness;
}

/** The tables of one generation, decoded. */
export class OldTables {
  constructor(private readonly snapshot: Snapshot) {}

  async get<Name extends keyof Tables>(table: Name, key = "whole"): Promise<Tables[Name] | undefined> {
    const [bytes] = await this.snapshot.rows(table, [key]);
    return bytes && cbor.decode(bytes);
  }

  async *scan<Name extends keyof Tables>(table: Name): AsyncIterable<[string, Tables[Name]]> {
    for await (const [key, bytes] of this.snapshot.scanRows(table)) yield [key, cbor.decode(bytes)];
  }

  /** Each term with all of its postings. */
  async *postings(): AsyncIterable<[string, Format1Postings]> {
    for await (const [stem, term] of this.scan("terms")) {
      yield [stem, (term.full !== undefined && (await this.get("full-postings", `${term.full}`))) || term];
    }
  }
}
