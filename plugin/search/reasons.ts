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
  witness: number;
}

function matchesOf(clauses: readonly Clause[], item: number): Match[] {
  const matches: Match[] = [];
  for (const { key, word, term, share } of clauses) {
    const index = sortedIndexOf(term.items, item);
    if (index < 0) continue;
    const [field, witness] = [term.fields[index], term.witnesses[index]];
    matches.push({ key, word, share: share * term.impacts[index], field, witness });
  }
  return matches.sort((a, b) => b.share - a.share).slice(0, MAX_WORDS);
}

/** The field or witness whose matches weigh most together. */
function heaviest(matches: readonly Match[], by: "field" | "witness"): number | undefined {
  const total = (of: Match): number => matches.reduce((sum, each) => sum + (each[by] === of[by] ? each.share : 0), 0);
  return matches.reduce((best, each) => (total(each) > total(best) ? each : best), matches[0])?.[by];
}

/** The text of each witness. A review that has been deleted has none. */
async function testimonies(view: View, witnesses: readonly number[]): Promise<(string | undefined)[]> {
  const numbers = witnesses.filter((witness) => witness >= 0);
  const passageNumbers = witnesses.map(flipPassage).filter((number) => number >= 0);
  const [reviews, passages] = await Promise.all([
    view.reviews(numbers),
    view.generation.read(PASSAGES, passageNumbers),
  ]);
  return witnesses.map((witness) => {
    if (witness < 0) return passages[passageNumbers.indexOf(flipPassage(witness))]?.text;
    const review = reviews[numbers.indexOf(witness)];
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
  const [{ fields }, portraits] = await Promise.all([
    view.generation.once(loadSearch),
    view.generation.read(DENSE_FEATURES, items),
  ]);
  const witnesses = matches.map((all, index) => {
    const quotable = all.filter(({ witness }) => witness !== OWN_ROW && witness !== UNQUOTABLE);
    return heaviest(quotable, "witness") ?? portraits[index]?.described ?? UNQUOTABLE;
  });
  const [stored, texts] = await Promise.all([view.catalogue.items(items), testimonies(view, witnesses)]);
  return matches.map((found, index) => {
    const domain = asked ?? hits[index].domain ?? fields[heaviest(found, "field") ?? TITLE].name;
    const [own, other] = [stored[index].description, texts[index]];
    const [first, second] = domain === TEXT_FIELDS[REVIEW] ? [other, own] : [own, other];
    // Where no text that may be shown has the words, a description still says what the item is.
    const description = own || (witnesses[index] < 0 ? other : undefined);
    const quote =
      (first && quotation(first, found)) ||
      (second && quotation(second, found)) ||
      (description && opening(description));
    return { domain, words: found.map(({ word }) => word), ...(quote && { quote }) };
  });
}
