// Says why each hit was found. A word is credited to a field only if that field has it and may be shown, so the words
// of requests, of other domains and of tags help to find an item but are never echoed.

import type { Call, Result } from "../api/operations.js";
import type { Hit } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { groupBy } from "../numeric/groups.js";
import type { StoredItem } from "../stores/contract/store.js";
import { majorClauses } from "./candidates.js";
import { ATTRIBUTES, attributeText, DESCRIPTION, REVIEW, shownAttributes } from "./fields.js";
import { type Highlight, Highlighter, offsetsOf } from "./highlight.js";
import { postingOf } from "./model.js";
import { FURTHER_FIELD_SHIFT, UNQUOTABLE } from "./postings.js";
import { type Clause, type Query, termsOfKeyword } from "./query.js";
import { quotesFor, type SearchQuote } from "./quotes.js";
import { BY_CODE } from "./rank.js";
import type { SearchIndex } from "./search-index.js";
import type { Keyword, Variant } from "./words/variants.js";

type Reason = NonNullable<Result<"search">["items"][number]["reason"]>;
type Credit = Reason["matches"][number];

/** The `domain` of a hit that the call pinned. */
export const PINNED = "pinned";
/** A word that weighs less than this part of the heaviest, such as "to", is a reason only in a title or by itself. */
const MINOR_SHARE = 0.12;
/** Of a long query, only the words that weighed most are named. */
const MAX_WORDS = 8;

/** A clause, with the keywords that its term stands for. */
interface Searched {
  clause: Clause;
  keywords: Keyword[];
}

/** A term of the query in one item. */
interface Match {
  key: string;
  keywords: Keyword[];
  weight: number;
  /** As in a posting. */
  fields: number;
  source: number;
}

/** The heaviest first. */
function matchesOf(searched: readonly Searched[], item: number): Match[] {
  const matches: Match[] = [];
  for (const { clause, keywords } of searched) {
    const { key, term, share } = clause;
    const at = postingOf(term, item);
    if (at >= 0)
      matches.push({ key, keywords, weight: share * term.long[at], fields: term.fields[at], source: term.sources[at] });
  }
  return matches.sort((a, b) => b.weight - a.weight);
}

/** The key whose entries weigh most together, and of those the first. */
function heaviest<Entry extends { weight: number }, Key>(
  entries: readonly Entry[],
  keyOf: (entry: Entry) => Key,
): Key | undefined {
  const keys = entries.map(keyOf);
  let best: Key | undefined;
  let most = Number.NEGATIVE_INFINITY;
  for (const key of keys) {
    let total = 0;
    for (let at = 0; at < keys.length; at++) if (keys[at] === key) total += entries[at].weight;
    if (total > most) best = key;
    most = Math.max(most, total);
  }
  return best;
}

/** Where the matches can be quoted from: first the text that has most of them, then that of the heaviest other. */
function sourcesOf(matches: readonly Match[]): number[] {
  const quotable = matches.filter(({ source }) => source !== UNQUOTABLE);
  const first = heaviest(quotable, ({ source }) => source);
  if (first === undefined) return [];
  const second = quotable.find(({ source }) => source !== first);
  return second ? [first, second.source] : [first];
}

/** A keyword as it was typed, unless that is no word of the shop or was corrected: then as the item has it. */
function shownWord({ word, isKnown, correction }: Keyword, variant: Variant | undefined): string {
  return !variant || (isKnown && !correction) ? word : variant.words.map(({ written }) => written).join(" ");
}

function variantOf({ term, variants }: Keyword, { key }: Match): Variant | undefined {
  return key === term ? undefined : variants.find(({ words }) => words.some((word) => word.term === key));
}

/** One page of hits, for which the query is prepared once. */
export class Explainer {
  /** One for each term. */
  private readonly keywords: Keyword[];
  private readonly highlighter: Highlighter;
  private readonly searched: Searched[];
  private readonly major: Searched[];
  private readonly quoted = new Set<string>();

  constructor(
    private readonly view: View,
    private readonly index: SearchIndex,
    private readonly query: Query,
    private readonly call: Pick<Call<"search">, "domain" | "language" | "user">,
  ) {
    const byTerm = groupBy(query.keywords, ({ term }) => term);
    this.keywords = [...byTerm.values()].map(([first]) => first);
    this.highlighter = new Highlighter(this.keywords, index.lexicon.language);
    const searched = new Map<string, Searched>();
    for (const clause of query.clauses) searched.set(clause.key, { clause, keywords: [] });
    for (const keyword of this.keywords)
      for (const term of termsOfKeyword(keyword).keys()) searched.get(term)?.keywords.push(keyword);
    this.searched = [...searched.values()];
    this.major = majorClauses(query.clauses, MINOR_SHARE).map(({ key }) => searched.get(key) as Searched);
  }

  async reasons(hits: readonly Hit[]): Promise<Reason[]> {
    const items = hits.map(({ item }) => item);
    const matches = items.map((item) => {
      const found = matchesOf(this.major, item);
      const all = found.length > 0 ? found : matchesOf(this.searched, item);
      return this.query.kind === "short" ? all : all.slice(0, MAX_WORDS);
    });
    const records = await this.view.catalogue.items(items);
    const wanted = items.map((item, at) => ({
      item,
      description: records[at].description,
      sources: sourcesOf(matches[at]),
      terms: matches[at],
    }));
    const { language, user } = this.call;
    const quotes = await quotesFor(this.view, wanted, { language, user, quoted: this.quoted });
    return hits.map((hit, at) => this.reason(hit, records[at], matches[at], quotes[at]));
  }

  private reason(hit: Hit, record: StoredItem, matches: Match[], quote: SearchQuote | undefined): Reason {
    // A short query's keyword can stand in the title without any match.
    const keywords =
      this.query.kind === "short"
        ? this.keywords
        : this.keywords.filter((keyword) => matches.some((match) => match.keywords.includes(keyword)));
    const inTitle = this.highlighter.find(record.title ?? "");
    const inQuote = quote ? this.highlighter.find(quote.text).filter(({ keyword }) => keywords.includes(keyword)) : [];
    const credits: { credit: Credit; weight: number }[] = [];
    for (const keyword of keywords) {
      const own = matches.filter((match) => match.keywords.includes(keyword));
      const titled = inTitle.filter((each) => each.keyword === keyword);
      const credit: Credit | undefined =
        titled.length > 0
          ? { word: shownWord(keyword, titled[0].variant), field: "title", offsets: offsetsOf(titled) }
          : this.credit(keyword, own, record, inQuote);
      if (credit) credits.push({ credit, weight: own.length > 0 ? own[0].weight : 1 });
    }
    const domain = heaviest(credits, ({ credit }) => credit.field) ?? this.unshownField(matches);
    // Two keywords can be corrected to one word.
    const named = credits
      .map(({ credit }) => credit)
      .filter(({ word }, at, all) => at === 0 || word !== all[at - 1].word);
    const reason: Reason = {
      domain: this.call.domain ?? hit.domain ?? domain,
      words: named.map(({ word }) => word),
      matches: named,
    };
    const hasNoWord = credits.length === 0 && matches.length === 0;
    if (hasNoWord && ![BY_CODE, "title", PINNED].includes(hit.domain ?? "")) reason.nearInMeaning = true;
    if (!quote) return reason;
    const { text, field, rating } = quote;
    const offsets = offsetsOf(inQuote);
    reason.quote = text;
    reason.quoteSource = rating === undefined ? { field, offsets } : { field, rating, offsets };
    return reason;
  }

  /** The first field after the title that has the keyword and may be shown. */
  private credit(keyword: Keyword, matches: Match[], record: StoredItem, inQuote: Highlight[]): Credit | undefined {
    const isIn = ({ fields }: Match, field: number): boolean => (fields & (1 << field)) !== 0;
    if (matches.some((match) => isIn(match, ATTRIBUTES))) {
      for (const attribute of shownAttributes(record, this.view.generation.manifest.publicAttributes)) {
        const value = attributeText(attribute);
        const found = this.highlighter.find(value).filter((each) => each.keyword === keyword);
        if (found.length === 0) continue;
        const word = shownWord(keyword, found[0].variant);
        return { word, field: "attributes", attribute: attribute[0], value, offsets: offsetsOf(found) };
      }
    }
    const described = matches.find((match) => isIn(match, DESCRIPTION));
    if (described) return { word: shownWord(keyword, variantOf(keyword, described)), field: "description" };
    // A word that the lexicon lacks may be one customer's alone. It is named only where the quote shows it anyway.
    const isShown = keyword.isKnown || inQuote.some((each) => each.keyword === keyword);
    const reviewed = matches.find((match) => isIn(match, REVIEW) && (isShown || match.key !== keyword.term));
    return reviewed && { word: shownWord(keyword, variantOf(keyword, reviewed)), field: "review" };
  }

  /** The field that weighed most, where no word may be named. */
  private unshownField(matches: Match[]): string {
    const field = heaviest(matches, ({ fields }) => fields >> FURTHER_FIELD_SHIFT || 31 - Math.clz32(fields & -fields));
    return field === undefined ? "meaning" : this.index.model.fields[field].name;
  }
}
