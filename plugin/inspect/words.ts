import type { Call, Result } from "../api/operations.js";
import { inBatches } from "../common/async.js";
import type { View } from "../live/view.js";
import { type Embedded, FEWEST_AUTHORS, WORDS } from "../ratings/transrev/words.js";

const READ_AT_ONCE = 200;
/** Part of a phone, order or card number that masking may have missed. */
const NUMBER = /\p{Nd}{4}/u;

/** TransRev's terms that several people's reviews still hold, so that none gives an author away. Words come first. */
export async function* publicTerms(view: View): AsyncIterable<[term: string, embedded: Embedded]> {
  for await (const rows of inBatches(view.generation.snapshot.scanRows(WORDS.name), READ_AT_ONCE)) {
    const terms = rows.flatMap(([term, bytes]): [string, Embedded][] => {
      const { embedded } = WORDS.decode(bytes);
      return embedded && embedded.sources.length >= FEWEST_AUTHORS && !NUMBER.test(term) ? [[term, embedded]] : [];
    });
    const reviews = await view.reviews(terms.flatMap(([, { sources }]) => sources));
    yield* terms.filter(
      ([, { sources }]) => reviews.splice(0, sources.length).filter(Boolean).length >= FEWEST_AUTHORS,
    );
  }
}

/** The commonest words and their vectors, for the paper's Figure 4. */
export async function words(view: View, { limit }: Call<"words">): Promise<Result<"words">> {
  const found: Result<"words">["words"] = [];
  for await (const [word, { reviews, rating, vector }] of publicTerms(view)) {
    if (word.includes(" ") || found.push({ word, reviews, rating, vector: [...vector] }) === limit) break;
  }
  return { words: found };
}
