import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { TITLE } from "../../../plugin/search/fields.js";
import { impact, rarity } from "../../../plugin/search/matching.js";
import {
  ATTRIBUTE_DIMENSIONS,
  type DenseFeatures,
  DIMENSIONS,
  type Postings,
  type Priors,
  pickPostings,
  type Term,
  type Titles,
} from "../../../plugin/search/model.js";
import { titleHashes } from "../../../plugin/search/titles.js";
import { textAt } from "../../corpus/text-column.js";
import { releaseMatrices } from "../../numeric/matrices.js";
import { seededRandom } from "../../numeric/random.js";
import type { TermCounts } from "../domains/counts.js";
import { type Embedding, type TermVectors, vectorOfTerm } from "../domains/embedding.js";
import type { TextCollection, TextLinks } from "../domains/texts.js";
import { type Counted, countRequests } from "../domains/vocabulary.js";
import { learnAnswers } from "./answers.js";
import { type TermStatistics, weighTerms } from "./burstiness.js";
import { Inverted } from "./inverted.js";
import { embedOverall, type Facets } from "./overall.js";

/** The most postings in a term's own row. It keeps a search's work from growing with the catalogue. */
export const HEAD = 4_096;
/** A word that at most this many items have could tell who wrote it. */
const RARE = 32;

/** What every stage of training reads. */
export interface SearchInput extends Omit<Counted, "terms"> {
  traits: Int8Array;
  seed: number;
}

/** All that is learned from the text, with a given part of the requests in it, but for the weights of the signals. */
export interface TextModel {
  requests: TermCounts;
  statistics: TermStatistics;
  overall: Embedding;
  facets: Facets;
  answers: TermVectors;
  titles: Titles;
  /** Takes the place of the weighted match signals. */
  plainImpact?(item: number, count: number): number;
}

export function indexOf({ library, catalogue }: SearchInput, requests: TermCounts): Inverted {
  return new Inverted(library.itemCount, library.fields.length, [catalogue, requests]);
}

/** `links` are those of the requests that may be used. */
export function fitTextModel(material: SearchInput, links: TextLinks): TextModel {
  const postings = material.catalogue.cell.length;
  releaseMatrices(postings);
  const requests = countRequests(material, links, true);
  const index = indexOf(material, requests);
  const statistics = weighTerms(index);
  const taught = { requests: material.requests, links };
  const { embedding: overall, facets } = embedOverall(index, statistics, taught, seededRandom(material.seed));
  releaseMatrices(postings);
  const answers = learnAnswers(taught, { overall, traits: material.traits, weights: statistics.weights });
  releaseMatrices(postings);
  const titles = titlesOf(material.library, material.catalogue, statistics.holders);
  return { requests, statistics, overall, facets, answers, titles };
}

export function portraitOf(
  { traits }: SearchInput,
  { facets: { starts, bytes } }: TextModel,
  item: number,
): DenseFeatures {
  return {
    facets: bytes.subarray(starts[item] * DIMENSIONS, starts[item + 1] * DIMENSIONS),
    traits: traits.subarray(item * ATTRIBUTE_DIMENSIONS, (item + 1) * ATTRIBUTE_DIMENSIONS),
  };
}

/** Writes the rows of terms, for lessons and for the store alike. */
export class TermWriter {
  constructor(
    private readonly index: Inverted,
    private readonly knowledge: TextModel,
    private readonly domains: readonly Embedding[],
    private readonly scoring: { weights: readonly number[]; priors: Priors },
  ) {}

  postings(term: number): { all: Postings; titled: number[]; lone: number[] } {
    const { holders, chances } = this.knowledge.statistics;
    const count = holders[term];
    const [items, witnesses] = [new Int32Array(count), new Int32Array(count)];
    const [impacts, fields] = [new Float32Array(count), new Uint16Array(count)];
    const [titled, lone]: number[][] = [[], []];
    let at = 0;
    this.index.each(term, ({ item, count: times, frequencies, documents, field, witness }) => {
      items[at] = item;
      impacts[at] =
        this.knowledge.plainImpact?.(item, times) ?? impact(frequencies, chances[term], this.scoring.weights);
      fields[at] = field;
      witnesses[at++] = witness;
      if (frequencies[TITLE] > 0) titled.push(item);
      if (count <= RARE && documents === 1 && witness >= 0) lone.push(witness);
    });
    return { all: { items, impacts, fields, witnesses }, titled, lone };
  }

  /** Undefined for a term that only held-out requests have. */
  row(term: number): Term | undefined {
    const { statistics, overall, answers } = this.knowledge;
    if (statistics.holders[term] === 0) return undefined;
    const { all, titled, lone } = this.postings(term);
    const vectors = [overall, ...this.domains].flatMap(({ space, words }) => {
      const vector = vectorOfTerm(words, term);
      return vector ? [{ space, ...vector }] : [];
    });
    const answer = vectorOfTerm(answers, term);
    return {
      weight: statistics.weights[term],
      chance: statistics.chances[term],
      commonness: Math.sqrt(statistics.holders[term] / this.index.itemCount),
      ...(all.items.length > HEAD ? { ...this.strongest(all), full: term } : all),
      titled: Int32Array.from(titled),
      ...(lone.length > 0 && { lone: Int32Array.from(lone) }),
      vectors,
      ...(answer && { answers: answer }),
    };
  }

  private strongest(all: Postings): Postings {
    const strengths = all.impacts.map((own, at) => own + this.scoring.priors.base[all.items[at]]);
    return pickPostings(all, topIndexes(strengths, HEAD).sort());
  }
}

/** The summed rarity of a title's words at which it starts to read as a name, and at which it surely does. */
const [ORDINARY, DISTINCT] = [3, 9];

export function titlesOf(
  { itemCount, own }: TextCollection,
  { cells, starts, cell }: TermCounts,
  holders: Int32Array,
): Titles {
  const rarities = new Float32Array(itemCount);
  holders.forEach((count, term) => {
    for (let at = starts[term]; at < starts[term + 1]; at++) {
      if (cells.field[cell[at]] === TITLE) rarities[cells.item[cell[at]]] += rarity(count, itemCount);
    }
  });
  const entries = [...rarities.keys()]
    .flatMap((item) => titleHashes(textAt(own, 3 * item + TITLE)).map((hash) => ({ hash, item })))
    .sort((a, b) => a.hash - b.hash);
  const certainty = (item: number): number => (rarities[item] - ORDINARY) / (DISTINCT - ORDINARY);
  return {
    hashes: Float64Array.from(entries, ({ hash }) => hash),
    items: Int32Array.from(entries, ({ item }) => item),
    certainties: Float32Array.from(entries, ({ item }) => Math.max(0, Math.min(1, certainty(item)))),
  };
}
