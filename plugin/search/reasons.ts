import type { Result } from "../api/operations.js";
import type { Hit } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { sortedIndexOf } from "../numeric/binary-search.js";
import { majorClauses } from "./candidates.js";
import { REVIEW, TEXT_FIELDS, TITLE } from "./fields.js";
import { DENSE_FEATURES, flipPassage, loadSearch, OWN_ROW, PASSAGES, UNQUOTABLE } from "./model.js";
import type { Clause, Query } from "./query.js";
import { opening, quotation } from "./quotation.js";

type Reason = NonNullable<Result<"search">["items"][number]["reason"]>;

const MAX_WORDS = 8;

interface Match extends Pick<Clause, "key" | "word"> {
  /** What the word added to the item's score. */
  share: number;
  field: number;
  source: number;
}

function matchesOf(clauses: readonly Clause[], item: number): Match[] {
  const matches: Match[] = [];
  for (const { key, word, term, share } of clauses) {
    const index = sortedIndexOf(term.items, item);
    if (index < 0) continue;
    const [field, source] = [term.fields[index], term.sources[index]];
    matches.push({ key, word, share: share * term.impacts[index], field, source });
  }
  return matches.sort((a, b) => b.share - a.share).slice(0, MAX_WORDS);
}

/** The field or source whose matches weigh most together. */
function heaviest(matches: readonly Match[], by: "field" | "source"): number | undefined {
  const total = (of: Match): number => matches.reduce((sum, each) => sum + (each[by] === of[by] ? each.share : 0), 0);
  return matches.reduce((best, each) => (total(each) > total(best) ? each : best), matches[0])?.[by];
}

/** The text of each source. A review that has been deleted has none. */
async function sourceTexts(view: View, sources: readonly number[]): Promise<(string | undefined)[]> {
  const numbers = sources.filter((source) => source >= 0);
  const passageNumbers = sources.map(flipPassage).filter((number) => number >= 0);
  const [reviews, passages] = await Promise.all([
    view.reviews(numbers),
    view.generation.read(PASSAGES, passageNumbers),
  ]);
  return sources.map((source) => {
    if (source < 0) return passages[passageNumbers.indexOf(flipPassage(source))]?.text;
    const review = reviews[numbers.indexOf(source)];
    return review && `${review.text}\n${review.title}`;
  });
}

/** Why each item was found. `asked` is the domain of the request, if it has one. */
export async function reasons(view: View, query: Query, hits: readonly Hit[], asked?: string): Promise<Reason[]> {
  const items = hits.map(({ item }) => item);
  const major = majorClauses(query.clauses);
  const matches = items.map((item) => {
    const found = matchesOf(major, item);
    return found.length > 0 ? found : matchesOf(query.clauses, item);
  });
  const [{ fields }, features] = await Promise.all([
    view.generation.once(loadSearch),
    view.generation.read(DENSE_FEATURES, items),
  ]);
  const sources = matches.map((all, index) => {
    const quotable = all.filter(({ source }) => source !== OWN_ROW && source !== UNQUOTABLE);
    return heaviest(quotable, "source") ?? features[index]?.described ?? UNQUOTABLE;
  });
  const [stored, texts] = await Promise.all([view.catalogue.items(items), sourceTexts(view, sources)]);
  return matches.map((found, index) => {
    const domain = asked ?? hits[index].domain ?? fields[heaviest(found, "field") ?? TITLE].name;
    const [own, other] = [stored[index].description, texts[index]];
    const [first, second] = domain === TEXT_FIELDS[REVIEW] ? [other, own] : [own, other];
    // Where no text that may be shown has the words, a description still says what the item is.
    const description = own || (sources[index] < 0 ? other : undefined);
    const quote =
      (first && quotation(first, found)) ||
      (second && quotation(second, found)) ||
      (description && opening(description));
    return { domain, words: found.map(({ word }) => word), ...(quote && { quote }) };
  });
}
