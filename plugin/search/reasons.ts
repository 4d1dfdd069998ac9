// Says why each hit was found. A word is credited to a field only if that field has it and may be shown, so the words
// of requests, of other domains and of tags help to find an item but are never echoed.

import type { Call, Result } from "../api/operations.js";
import type { Hit } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { sortedIndexOf } from "../numeric/binary-search.js";
import type { StoredItem } from "../stores/contract/store.js";
import { majorClauses } from "./candidates.js";
import { ATTRIBUTES, attributeText, DESCRIPTION, REVIEW, shownAttributes } from "./fields.js";
import { Highlighter, mergeOffsets } from "./highlight.js";
import { FURTHER_FIELD_SHIFT, UNQUOTABLE } from "./postings.js";
import { type Clause, type Query, termsOfKeyword } from "./query.js";
import { quotesFor, type SearchQuote } from "./quotes.js";
import { BY_CODE } from "./rank.js";
import type { SearchIndex } from "./search-index.js";
import type { Keyword } from "./words/variants.js";

type Reason = NonNullable<Result<"search">["items"][number]["reason"]>;
type Credit = Reason["matches"][number];

/** The `domain` of a hit that the call pinned. */
export const PINNED = "pinned";
/** A word that weighs less than this part of the heaviest, such as "to", is a reason only in a title or by itself. */
const MINOR_SHARE = 0.12;
/** Of a long query, only the words that weighed most are named. */
const MAX_WORDS = 8;
/** The texts that are tried for a quote, beside the description. */
const MAX_SOURCES = 2;

/** A term of the query in one item. */
interface Match {
  key: string;
  weight: number;
  /** As in a posting. */
  fields: number;
  source: number;
}

function matchesOf(clauses: readonly Clause[], item: number): Match[] {
  const matches: Match[] = [];
  for (const { key, term, share } of clauses) {
    const index = sortedIndexOf(term.items, item);
    if (index >= 0)
      matches.push({ key, weight: share * term.long[index], fields: term.fields[index], source: term.sources[index] });
  }
  return matches.sort((a, b) => b.weight - a.weight);
}

/** The key whose weights add up to most. */
function heaviest<Key>(weights: [Key, number][]): Key | undefined {
  const total = (key: Key): number => weights.reduce((sum, [other, weight]) => sum + (other === key ? weight : 0), 0);
  return weights.reduce((best, each) => (total(each[0]) > total(best[0]) ? each : best), weights[0])?.[0];
}

/** Where the matches can be quoted from: first the text that has most of them. */
function sourcesOf(matches: readonly Match[]): number[] {
  const quotable = matches.filter(({ source }) => source !== UNQUOTABLE);
  const first = heaviest(quotable.map(({ source, weight }) => [source, weight]));
  return first === undefined
    ? []
    : [...new Set([first, ...quotable.map(({ source }) => source)])].slice(0, MAX_SOURCES);
}

/** One page of hits, for which the query is prepared once. */
export class Explainer {
  /** Each distinct keyword, with the terms that stand for it. */
  private readonly keywords: Map<Keyword, Map<string, number>>;
  private readonly highlighter: Highlighter;
  private readonly major: Clause[];
  private readonly quoted = new Set<string>();

  constructor(
    private readonly view: View,
    private readonly index: SearchIndex,
    private readonly query: Query,
    private readonly call: Pick<Call<"search">, "domain" | "language" | "user">,
  ) {
    const distinct = query.keywords.filter(({ term }, at, all) => all.findIndex((other) => other.term === term) === at);
    this.keywords = new Map(distinct.map((keyword) => [keyword, termsOfKeyword(keyword)]));
    this.highlighter = new Highlighter(distinct, index.lexicon.language);
    this.major = majorClauses(query.clauses, MINOR_SHARE);
  }

  async reasons(hits: readonly Hit[]): Promise<Reason[]> {
    const { view, query, highlighter } = this;
    const items = hits.map(({ item }) => item);
    const matches = items.map((item) => {
      const found = matchesOf(this.major, item);
      const all = found.length > 0 ? found : matchesOf(query.clauses, item);
      return query.kind === "short" ? all : all.slice(0, MAX_WORDS);
    });
    const records = await view.catalogue.items(items);
    const matched = matches.map((found) => this.byKeyword(found));
    const wanted = items.map((item, at) => ({
      item,
      description: records[at].description,
      sources: sourcesOf(matches[at]),
      weightOf: (word: string) =>
        highlighter.keywordsOf(word).reduce((sum, keyword) => sum + (matched[at].get(keyword)?.[0]?.weight ?? 0), 0),
    }));
    const { language, user } = this.call;
    const quotes = await quotesFor(view, wanted, { language, user, quoted: this.quoted });
    return hits.map((hit, at) => this.reason(hit, records[at], matched[at], quotes[at]));
  }

  /** The matches of each keyword. A short query's keyword can stand in the title without any. */
  private byKeyword(matches: Match[]): Map<Keyword, Match[]> {
    const found = new Map<Keyword, Match[]>();
    for (const [keyword, terms] of this.keywords) {
      const own = matches.filter(({ key }) => terms.has(key));
      if (own.length > 0 || this.query.kind === "short") found.set(keyword, own);
    }
    return found;
  }

  private reason(hit: Hit, record: StoredItem, matched: Map<Keyword, Match[]>, quote: SearchQuote | undefined): Reason {
    const inTitle = this.highlighter.find(record.title ?? "");
    const inQuote = this.highlighter.find(quote?.text ?? "");
    const credits: [Credit, number][] = [];
    for (const [keyword, matches] of matched) {
      const { word } = keyword;
      const offsets = inTitle.get(keyword);
      const credit: Credit | undefined = offsets
        ? { word, field: "title", offsets }
        : this.credit(keyword, matches, record, inQuote.has(keyword));
      if (credit) credits.push([credit, matches[0]?.weight ?? 1]);
    }
    const all = [...matched.values()].flat();
    const isNear = credits.length === 0 && all.length === 0 && ![BY_CODE, "title", PINNED].includes(hit.domain ?? "");
    const domain = heaviest(credits.map(([{ field }, weight]) => [field, weight])) ?? this.unshownField(all);
    const reason: Reason = {
      domain: this.call.domain ?? hit.domain ?? domain,
      words: credits.map(([{ word }]) => word),
      matches: credits.map(([credit]) => credit),
    };
    if (isNear) reason.nearInMeaning = true;
    if (!quote) return reason;
    const { text, ...from } = quote;
    const offsets = mergeOffsets([...matched.keys()].map((keyword) => inQuote.get(keyword) ?? []));
    return Object.assign(reason, { quote: text, quoteSource: { ...from, offsets } });
  }

  /** The first field after the title that has the keyword and may be shown. */
  private credit(keyword: Keyword, matches: Match[], record: StoredItem, isQuoted: boolean): Credit | undefined {
    const { word, term, isKnown } = keyword;
    const inField = (field: number): Match[] => matches.filter(({ fields }) => fields & (1 << field));
    const attributes =
      inField(ATTRIBUTES).length > 0 ? shownAttributes(record, this.view.generation.manifest.publicAttributes) : [];
    for (const attribute of attributes) {
      const value = attributeText(attribute);
      const offsets = this.highlighter.find(value).get(keyword);
      if (offsets) return { word, field: "attributes", attribute: attribute[0], value, offsets };
    }
    if (inField(DESCRIPTION).length > 0) return { word, field: "description" };
    // A word that the lexicon lacks may be one customer's alone. It is named only where the quote shows it anyway.
    const isShown = inField(REVIEW).some(({ key }) => isKnown || isQuoted || key !== term);
    return isShown ? { word, field: "review" } : undefined;
  }

  /** The field that weighed most, where no word may be named. */
  private unshownField(matches: Match[]): string {
    const fieldOf = (fields: number): number => fields >> FURTHER_FIELD_SHIFT || 31 - Math.clz32(fields & -fields);
    const field = heaviest(matches.map(({ fields, weight }) => [fieldOf(fields), weight]));
    return field === undefined ? "meaning" : this.index.model.fields[field].name;
  }
}
