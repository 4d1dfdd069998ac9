// Chooses the texts to encode. An item has a bounded number, so the cost grows with the catalogue and not with the
// number of reviews.

import { ownText, TEXT_KIND } from "../../../plugin/encoder/features.js";
import type { Corpus } from "../../corpus/corpus.js";
import { byteLengthAt, textAt } from "../../corpus/text-column.js";

/** For each item, beside its own row. */
const MOST_TEXTS = 16;
const MOST_REQUESTS = 16;
/** Search learns from requests as queries, so this many are encoded whether or not an item keeps them. */
const MOST_QUERIES = 20_000;

export interface TextSource {
  kind: number;
  /** The number of the item, the review or the document. */
  source: number;
}

export function textToEncode(corpus: Corpus, { kind, source }: TextSource): string {
  const { items, reviews, documents, publicAttributes } = corpus;
  if (kind === TEXT_KIND.own) return ownText(items[source], publicAttributes);
  if (kind === TEXT_KIND.review) return `${textAt(reviews.title, source)} ${textAt(reviews.text, source)}`;
  return textAt(documents.text, source);
}

/** By item: its own row, then descriptions, other documents and its latest reviews, and its first requests. */
export function textsByItem(corpus: Corpus): TextSource[][] {
  const { items, reviews, documents } = corpus;
  const [texts, requests] = [0, 0].map(() => items.map((): TextSource[] => []));
  const add = (item: number, kind: number, source: number): void => {
    const [list, most] = kind === TEXT_KIND.request ? [requests[item], MOST_REQUESTS] : [texts[item], MOST_TEXTS];
    if (list.length < most) list.push({ kind, source });
  };

  const isLater = (row: number): number => Number(documents.domain[row] !== "description");
  for (const row of [...documents.domain.keys()].sort((a, b) => isLater(a) - isLater(b))) {
    const kind = documents.domain[row] === "request" ? TEXT_KIND.request : TEXT_KIND.document;
    for (const item of documents.items[row]) add(item, kind, row);
  }
  const latestFirst = Int32Array.from(reviews.item.keys()).sort(
    (a, b) => (reviews.time[b] || 0) - (reviews.time[a] || 0) || b - a,
  );
  for (const row of latestFirst) {
    if (byteLengthAt(reviews.title, row) + byteLengthAt(reviews.text, row) > 0)
      add(reviews.item[row], TEXT_KIND.review, row);
  }

  return items.map(({ inCatalogue, deleted }, item) => {
    const own = { kind: TEXT_KIND.own, source: item };
    return inCatalogue && !deleted
      ? [...(textToEncode(corpus, own) ? [own] : []), ...texts[item], ...requests[item]]
      : [];
  });
}

/** An even sample of the requests. */
export function queryTexts({ documents }: Corpus): TextSource[] {
  const rows = [...documents.domain.keys()].filter((row) => documents.domain[row] === "request");
  const stride = Math.ceil(rows.length / MOST_QUERIES);
  return rows.filter((_, index) => index % stride === 0).map((source) => ({ kind: TEXT_KIND.request, source }));
}
