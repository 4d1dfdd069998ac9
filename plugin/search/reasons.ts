import type { Result } from "../api/answers.js";
import { placeOf } from "../sorted.js";
import type { View } from "../view.js";
import { majorClauses } from "./candidates.js";
import { DESCRIPTION, FIELDS, REVIEW, TITLE } from "./fields.js";
import { flipPassage, loadSearch, OWN_ROW, PASSAGES, UNQUOTABLE } from "./model.js";
import type { Clause, Query } from "./query.js";
import { quotation } from "./quotation.js";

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
    const place = placeOf(term.items, item);
    if (place < 0) continue;
    const [field, witness] = [term.fields[place], term.witnesses[place]];
    matches.push({ key, word, share: share * term.impacts[place], field, witness });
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

/** Why each item was found. `domain` is the one that was asked, if any. */
export async function reasons(view: View, query: Query, items: readonly number[], domain?: string): Promise<Reason[]> {
  const major = majorClauses(query.clauses);
  const matches = items.map((item) => {
    const found = matchesOf(major, item);
    return found.length > 0 ? found : matchesOf(query.clauses, item);
  });
  const witnesses = matches.map((all) => {
    const quotable = all.filter(({ witness }) => witness !== OWN_ROW && witness !== UNQUOTABLE);
    return heaviest(quotable, "witness") ?? UNQUOTABLE;
  });
  const [{ fields }, stored, texts] = await Promise.all([
    view.generation.once(loadSearch),
    view.catalogue.items(items),
    testimonies(view, witnesses),
  ]);
  return matches.map((found, place) => {
    const { title, description } = stored[place];
    const wordless = title?.trim() === query.text.trim() ? TITLE : description ? DESCRIPTION : REVIEW;
    const name = domain ?? fields[heaviest(found, "field") ?? wordless].name;
    const sources = name === FIELDS[REVIEW] ? [texts[place], description] : [description, texts[place]];
    const quote = sources.reduce((best, text) => best ?? (text ? quotation(text, found) : undefined), undefined);
    return { domain: name, words: found.map(({ word }) => word), ...(quote && { quote }) };
  });
}
