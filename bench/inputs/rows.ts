// A corpus as plain rows, which Revector and every peer can read.

import { type Corpus, reviewAt } from "#built/indexer/corpus/corpus.js";
import { textAt } from "#built/indexer/corpus/text-column.js";
import { INTERACTION } from "#built/plugin/users/history.js";

const TYPES = Object.fromEntries(Object.entries(INTERACTION).map(([name, type]) => [type, name]));

export type ItemRow = { id: string; title: string; description: string; [attribute: string]: unknown };
export type DocumentRow = { domain: string; text: string; items: string[] };

const dateOf = (time = Number.NaN): string | undefined =>
  Number.isNaN(time) ? undefined : new Date(time).toISOString();

export function itemRows({ items }: Corpus): ItemRow[] {
  return items
    .filter(({ inCatalogue, hidden }) => inCatalogue && !hidden)
    .map(({ id, title = "", description = "", attributes }) => ({ id, title, description, ...attributes }));
}

export function documentRows({ documents, items }: Corpus): DocumentRow[] {
  return documents.domain.map((domain, row) => ({
    domain,
    text: textAt(documents.text, row),
    items: documents.items[row].map((item) => items[item].id),
  }));
}

export function* reviewRows(corpus: Corpus, hidden: Set<number>): Iterable<object> {
  for (let row = 0; row < corpus.reviews.count; row++) {
    if (hidden.has(row)) continue;
    const { id, user, item, rating, title, text, time } = reviewAt(corpus, row);
    yield { id, user, item, rating, title, text, time: dateOf(time) };
  }
}

export function* eventRows({ events, items, users }: Corpus): Iterable<object> {
  const named = (prefix: string, number: number): string | undefined => (number < 0 ? undefined : prefix + number);
  for (let row = 0; row < events.count; row++) {
    yield {
      item: items[events.item[row]].id,
      type: TYPES[events.type[row]],
      user: users[events.user[row]],
      session: named("s", events.session[row]),
      order: named("o", events.order[row]),
      time: dateOf(events.time[row]),
    };
  }
}
