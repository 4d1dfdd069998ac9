import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { rowOf } from "../../../plugin/numeric/vectors.js";
import { type Candidates, commonnessOf, gather, majorClauses, POOL } from "../../../plugin/search/candidates.js";
import { MATCH_SIGNALS, matchSignals } from "../../../plugin/search/matching.js";
import { MEANING_SIGNALS, meaningScores, meaningSignals } from "../../../plugin/search/meaning.js";
import type { DenseFeatures, Priors, Term, Weights } from "../../../plugin/search/model.js";
import { type Query, type Wording, weigh } from "../../../plugin/search/query.js";
import { type Mention, mentionsIn } from "../../../plugin/search/titles.js";
import type { Random } from "../../numeric/random.js";
import type { Embedding } from "../domains/embedding.js";
import type { SearchExample } from "./fit.js";
import type { Inverted } from "./inverted.js";
import { priorsOf, SIZE_SIGNALS, sizeSignals } from "./priors.js";
import { portraitOf, type SearchInput, TermWriter, type TextModel } from "./text-model.js";
import { SEARCH_FEATURES } from "./weights.js";

/** A lesson holds its answers, this many of the best other candidates, and a sample of each tier of the rest. */
const [RIVALS, SAMPLED] = [40, 14];
/**
 * Where the tiers of matching items end. In a large catalogue, a sample of all items alone would miss the hundreds that
 * match almost as well as the best, and weights that raised those would go unpunished.
 */
const DEPTHS = [200, 800];

/** The folds that read one text share its words, and finding titles among them is slow. */
const mentioned = new WeakMap<string[], Mention[]>();

export interface Setting {
  material: SearchInput;
  termNumbers: Map<string, number>;
  /** A 1 for each item that may be listed. */
  listable: Uint8Array;
  index: Inverted;
  knowledge: TextModel;
  domains: Embedding[];
}

/** Search as it would be served from an index that lacks some requests, to which those requests are then put. */
export class Fold {
  private readonly sizes: Float32Array;
  private readonly priors: Priors;
  private readonly writer: TermWriter;
  private readonly rows = new Map<string, Term | undefined>();

  constructor(
    private readonly setting: Setting,
    private readonly weights: Weights,
  ) {
    const { index, knowledge, domains } = setting;
    this.sizes = sizeSignals(index);
    this.priors = priorsOf(this.sizes, weights);
    this.writer = new TermWriter(index, knowledge, domains, { weights: weights.match, priors: this.priors });
  }

  query(wording: Wording): Query {
    const rows = Array.from(wording.terms.keys(), (key) => {
      const term = this.setting.termNumbers.get(key);
      if (term !== undefined && !this.rows.has(key)) this.rows.set(key, this.writer.row(term));
      return this.rows.get(key);
    });
    return weigh(wording, rows);
  }

  /** The best items for a query, in order. */
  rank(query: Query): number[] {
    return this.refine(query, this.candidates(query, POOL));
  }

  /** The same, and what can be learned from the query's answers. */
  ask(query: Query, answers: readonly number[], random: Random): { ranked: number[]; lesson: SearchExample } {
    const { listable } = this.setting;
    const { keys, scores } = this.candidates(query, DEPTHS[DEPTHS.length - 1]);
    const ranked = this.refine(query, { keys: keys.subarray(0, POOL), scores });
    const chosen = new Set([...answers, ...ranked]);
    const items = [...chosen];
    const offsets = items.map(() => 0);
    const sample = (count: number, itemAt: (index: number) => number | undefined): void => {
      const draws = Math.min(count, SAMPLED);
      for (let draw = 0; draw < draws; draw++) {
        const item = itemAt(Math.floor(((draw + random()) * count) / draws));
        if (item === undefined || chosen.has(item)) continue;
        items.push(item);
        offsets.push(Math.log(count / draws));
      }
    };
    DEPTHS.forEach((depth, tier) => {
      const found = keys.subarray(DEPTHS[tier - 1] ?? 0, depth);
      sample(found.length, (index) => found[index]);
    });
    sample(listable.length, (item) => (listable[item] && !keys.includes(item) ? item : undefined));
    const signals = this.signals(query, items);
    return { ranked, lesson: { signals, offsets: Float32Array.from(offsets), answers: answers.length } };
  }

  private candidates({ clauses }: Query, count: number): Candidates {
    return gather(majorClauses(clauses), this.priors, this.setting.listable, count);
  }

  private refine(query: Query, { keys, scores }: Candidates): number[] {
    if (!this.weights.meaning.some(Boolean)) return [...keys];
    const { signals, portraits } = this.meaning(query, [...keys]);
    const totals = meaningScores(signals, this.weights.meaning, portraits).map((added, at) => added + scores[at]);
    return Array.from(topIndexes(totals, RIVALS), (index) => keys[index]);
  }

  private meaning(query: Query, items: number[]): { signals: Float32Array; portraits: DenseFeatures[] } {
    const { material, knowledge } = this.setting;
    const mentions = mentioned.get(query.words) ?? mentionsIn(query, knowledge.titles);
    mentioned.set(query.words, mentions);
    const portraits = [...items, ...mentions.map(({ item }) => item)].map((item) =>
      portraitOf(material, knowledge, item),
    );
    return { signals: meaningSignals(query, mentions, Int32Array.from(items), portraits), portraits };
  }

  private signals(query: Query, items: number[]): Float32Array {
    const { index, termNumbers } = this.setting;
    const clauses = majorClauses(query.clauses);
    const commonness = commonnessOf(clauses);
    const numbers = clauses.map(({ key }) => termNumbers.get(key) as number);
    const meaning = this.meaning(query, items).signals;
    const signals = new Float32Array(items.length * SEARCH_FEATURES);
    const matched = new Float32Array(MATCH_SIGNALS);
    items.forEach((item, position) => {
      const at = position * SEARCH_FEATURES;
      const read = index.itemReader(item);
      clauses.forEach(({ term, share }, clause) => {
        if (sortedIndexOf(term.items, item) < 0) return;
        matchSignals(read(numbers[clause]).frequencies, term.chance, matched);
        for (let signal = 0; signal < MATCH_SIGNALS; signal++) signals[at + signal] += share * matched[signal];
      });
      for (let signal = 0; signal < SIZE_SIGNALS; signal++) {
        const size = this.sizes[item * SIZE_SIGNALS + signal];
        signals[at + MATCH_SIGNALS + signal] = size;
        signals[at + MATCH_SIGNALS + SIZE_SIGNALS + signal] = commonness * size;
      }
      signals.set(rowOf(meaning, MEANING_SIGNALS.length, position), at + MATCH_SIGNALS + 2 * SIZE_SIGNALS);
    });
    return signals;
  }
}
