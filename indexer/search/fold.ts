import { rowOf } from "../../plugin/domains/vectors.js";
import { commonnessOf, gather, majorClauses, POOL } from "../../plugin/search/candidates.js";
import { MATCH_SIGNALS, matchSignals } from "../../plugin/search/matching.js";
import { MEANING_SIGNALS, meaningScores, meaningSignals } from "../../plugin/search/meaning.js";
import type { Portrait, Priors, Term, Weights } from "../../plugin/search/model.js";
import { type Query, weigh, wordingOf } from "../../plugin/search/query.js";
import { mentionsIn } from "../../plugin/search/titles.js";
import { placeOf } from "../../plugin/sorted.js";
import { topPlaces } from "../../plugin/top.js";
import type { Embedding } from "../domains/embedding.js";
import type { Random } from "../random.js";
import type { Lesson } from "./fit.js";
import type { Inverted } from "./inverted.js";
import { type Knowledge, type Material, portraitOf, TermWriter } from "./knowledge.js";
import { priorsOf, SIZE_SIGNALS, sizeSignals } from "./priors.js";
import { SIGNALS } from "./weights.js";

/** A lesson holds its answers, this many of the best other candidates, and a random sample of all the rest. */
const [RIVALS, SAMPLED] = [40, 30];

export interface Setting {
  material: Material;
  termNumbers: Map<string, number>;
  /** A 1 for each item that may be listed. */
  listable: Uint8Array;
  index: Inverted;
  knowledge: Knowledge;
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

  query(text: string): Query {
    const wording = wordingOf(text);
    const rows = Array.from(wording.terms.keys(), (key) => {
      const term = this.setting.termNumbers.get(key);
      if (term !== undefined && !this.rows.has(key)) this.rows.set(key, this.writer.row(term));
      return this.rows.get(key);
    });
    return weigh(wording, rows);
  }

  /** The top ten for a query, and what can be learned from its answers. */
  ask(query: Query, answers: readonly number[], random: Random): { ranked: number[]; lesson: Lesson } {
    const { listable } = this.setting;
    const { keys, scores } = gather(majorClauses(query.clauses), this.priors, listable, POOL);
    const { signals, portraits } = this.meaning(query, [...keys]);
    const totals = meaningScores(signals, this.weights.meaning, portraits).map((added, at) => added + scores[at]);
    const ranked = Array.from(topPlaces(totals, RIVALS), (place) => keys[place]);

    const chosen = new Set([...answers, ...ranked]);
    const draws = Array.from({ length: SAMPLED }, () => Math.floor(random() * listable.length));
    const items = [...chosen, ...draws.filter((item) => listable[item] && !chosen.has(item))];
    const offsets = new Float32Array(items.length).fill(Math.log(listable.length / SAMPLED), chosen.size);
    return {
      ranked: ranked.slice(0, 10),
      lesson: { signals: this.signals(query, items), offsets, answers: answers.length },
    };
  }

  private meaning(query: Query, items: number[]): { signals: Float32Array; portraits: Portrait[] } {
    const { material, knowledge } = this.setting;
    const mentions = mentionsIn(query, knowledge.titles);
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
    const signals = new Float32Array(items.length * SIGNALS);
    const matched = new Float32Array(MATCH_SIGNALS);
    items.forEach((item, place) => {
      const at = place * SIGNALS;
      const read = index.itemReader(item);
      clauses.forEach(({ term, share }, clause) => {
        if (placeOf(term.items, item) < 0) return;
        matchSignals(read(numbers[clause]).frequencies, term.chance, matched);
        for (let signal = 0; signal < MATCH_SIGNALS; signal++) signals[at + signal] += share * matched[signal];
      });
      for (let signal = 0; signal < SIZE_SIGNALS; signal++) {
        const size = this.sizes[item * SIZE_SIGNALS + signal];
        signals[at + MATCH_SIGNALS + signal] = size;
        signals[at + MATCH_SIGNALS + SIZE_SIGNALS + signal] = commonness * size;
      }
      signals.set(rowOf(meaning, MEANING_SIGNALS.length, place), at + MATCH_SIGNALS + 2 * SIZE_SIGNALS);
    });
    return signals;
  }
}
