import { join } from "node:path";
import { type Cases, type Query, readRows } from "../inputs/cases.js";
import type { ItemRow } from "../inputs/rows.js";
import { ask, type HttpCall, saturate } from "../measure/load.js";
import type { Answers } from "../measure/quality.js";
import { at, type Length } from "../measure/timing.js";

/** The search peers answer this many judged queries. */
export const MOST_JUDGED = 1_000;
/** As Revector's default. */
export const FACET_VALUES = 20;

export interface PeerResult extends Answers {
  /** Calls a second. */
  rate: number;
  note?: string;
}

export interface PeerInput {
  folder: string;
  cases: Cases;
  scratch: string;
  seconds: number;
}

export function readItems(folder: string): ItemRow[] {
  return readRows(join(folder, "items.jsonl"));
}

/** Asks a search server the judged queries, and then times it. */
export async function timeSearches<Answer>(
  url: string,
  queries: Query[],
  callOf: (text: string) => HttpCall,
  idsOf: (answer: Answer) => string[],
  length: Length,
): Promise<PeerResult> {
  const lists: string[][] = [];
  for (const { text } of queries.slice(0, MOST_JUDGED)) lists.push(idsOf(await ask(url, callOf(text))));
  const { rate } = await saturate(url, (turn) => callOf(at(queries, turn).text), length);
  return { rate, lists };
}
