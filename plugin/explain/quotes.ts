// Picks the passage that explains an item to a customer. The review that they would write is expected to be what
// people say of the item plus what they tend to say themselves, and the passage nearest to that is quoted.
import type { Quote, QuotedReview } from "../api/explain.js";
import { awaitedLater, inSlices } from "../common/async.js";
import type { View } from "../live/view.js";
import type { StoredReview } from "../stores/contract/store.js";
import { type Customer, type Interests, interestsOf } from "./interests.js";
import { type ItemPassages, passagesOfItems } from "./item-passages.js";
import { openingAt, type PassageSource, scorePassages, sourceAt } from "./passage-list.js";
import { loadPassageReader, type PassageReader } from "./reader.js";
import { joined, shownReview } from "./sentences.js";
import { languageFilter, toQuoted } from "./shown.js";

/** How many items are explained before other calls get a turn. */
const ITEMS_AT_ONCE = 50;
/** Where an item's best passages cannot be shown, so many times as many are tried next. */
const WIDENING = 4;

export interface QuoteCall extends Customer {
  /** An ISO 639-1 code. */
  language?: string;
}

export interface Quoted {
  review: QuotedReview;
  quote: Quote;
}

interface Candidate {
  /** Of its item, among those being explained. */
  position: number;
  source: PassageSource;
  score: number;
}

/** Of the passages of one item. The next item's overwrite them. */
const scores: number[] = [];

/** The quotes of one answer. */
class QuotePicker {
  /** Those of the quotes so far, which no other may repeat. */
  private readonly openings = new Set<number>();

  /** A passage that scores below `floor` is not quoted. */
  constructor(
    private readonly view: View,
    private readonly reader: PassageReader,
    private readonly interests: Interests,
    private readonly isInLanguage: (review: StoredReview) => boolean,
    private readonly floor: number,
  ) {}

  /** Nearly every item is settled by its best passage. The reviews of all are read together, in one trip a round. */
  async pick(items: readonly ItemPassages[]): Promise<(Quoted | undefined)[]> {
    const quotes: (Quoted | undefined)[] = items.map(() => undefined);
    let open = items.map((_, position) => position);
    for (let count = 1; open.length > 0; count *= WIDENING) {
      const candidates = count === 1 ? this.firstChoices(items) : this.bestOf(items, open, count);
      const numbers = candidates.map(({ source }) => source.review).filter((review) => review >= 0);
      const stored = await this.view.reviews(numbers);
      let next = 0;
      for (const candidate of candidates) {
        const { position, source } = candidate;
        const review = source.review >= 0 ? stored[next++] : items[position].live[~source.review];
        quotes[position] ??= review && this.accept(review, candidate);
      }
      const hasMore = (position: number): boolean =>
        count === 1 || candidates.filter((each) => each.position === position).length === count;
      open = open.filter((position) => !quotes[position] && hasMore(position));
    }
    return quotes;
  }

  /** Each item's best passage that does not open as an earlier item's does. */
  private firstChoices(items: readonly ItemPassages[]): Candidate[] {
    const user = this.reader.space.sumOf(this.interests.parts);
    const candidates: Candidate[] = [];
    const claimed: number[] = [];
    for (let position = 0; position < items.length; position++) {
      const { list } = items[position];
      const count = scorePassages(list, user, this.reader.model.weights.user, scores);
      let best = -1;
      for (let index = 0; index < count; index++) {
        const isBetter = best < 0 ? scores[index] >= this.floor : scores[index] > scores[best];
        if (isBetter && !claimed.includes(openingAt(list, index))) best = index;
      }
      if (best < 0) continue;
      candidates.push({ position, source: sourceAt(list, best), score: scores[best] });
      claimed.push(openingAt(list, best));
    }
    return candidates;
  }

  /** The `count` best passages of each of the items at these positions. */
  private bestOf(items: readonly ItemPassages[], positions: readonly number[], count: number): Candidate[] {
    const user = this.reader.space.sumOf(this.interests.parts);
    return positions.flatMap((position) => {
      const { list } = items[position];
      const length = scorePassages(list, user, this.reader.model.weights.user, scores);
      return Array.from({ length }, (_, index) => index)
        .filter((index) => scores[index] >= this.floor && !this.openings.has(openingAt(list, index)))
        .sort((a, b) => scores[b] - scores[a])
        .slice(0, count)
        .map((index) => ({ position, source: sourceAt(list, index), score: scores[index] }));
    });
  }

  private accept(review: StoredReview, { source, score }: Candidate): Quoted | undefined {
    const isOwn = review.author !== undefined && review.author === this.interests.author;
    if (isOwn || this.openings.has(source.opening) || !this.isInLanguage(review)) return undefined;
    this.openings.add(source.opening);
    const shown = source.isPlain ? review : shownReview(review);
    const quoted = toQuoted(review, Math.max(0, 1 - score), shown);
    return { review: quoted, quote: { text: joined(shown).slice(source.start, source.end), rating: quoted.rating } };
  }
}

/** A quote for each item that has a passage worth showing, and never the same one twice. */
export async function quoteItems(
  view: View,
  call: QuoteCall,
  items: readonly number[],
): Promise<(Quoted | undefined)[]> {
  const reader = await view.generation.once(loadPassageReader);
  const { language = reader.model.language } = call;
  // The word lists cannot tell praise in a language that is foreign to the shop.
  const floor = language === reader.model.language ? 0 : Number.NEGATIVE_INFINITY;
  const isInLanguage = await languageFilter(reader, call.language);
  const interests = awaitedLater(interestsOf(view, reader, call));
  let picker: QuotePicker | undefined;
  return inSlices(items.length, ITEMS_AT_ONCE, async (start, end) => {
    const passages = await passagesOfItems(view, reader, items.slice(start, end));
    picker ??= new QuotePicker(view, reader, await interests, isInLanguage, floor);
    return picker.pick(passages);
  });
}
