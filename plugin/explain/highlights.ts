// What an item's reviewers praise and criticise more often than the shop's reviewers do. It is worked out from the
// reviews that stand now, so a live write or an erasure shows at once.
import type { Call, Result } from "../api/operations.js";
import { mapYielding } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../live/view.js";
import { sortedIndexOf } from "../numeric/binary-search.js";
import { groupBy } from "../numeric/groups.js";
import type { StoredReview } from "../stores/contract/store.js";
import { tokenize } from "../text/tokens.js";
import { interestsOf } from "./interests.js";
import { type Opinion, opinionsOf } from "./opinions.js";
import { MOST_BLEMISHES, type Sentence, standsAlone } from "./presentable.js";
import { loadPassageReader, type PassageReader } from "./reader.js";
import { shownReview } from "./sentences.js";
import { languageFilter, ratingOf } from "./shown.js";
import { ITEM_RATINGS, OPINION_COUNTS, type OpinionCounts } from "./tables.js";

/** Only so many of an item's latest reviews are read. */
const LATEST_REVIEWS = 1_000;
/** An opinion needs so many reviews, and this share of those read. */
const FEWEST_REVIEWS = 2;
const LEAST_SHARE = 0.02;
/** An opinion must be so many times as common here as among the other items' reviews. */
const LEAST_LIFT = 1.5;
const MOST_HIGHLIGHTS = 5;
/** In characters: the sentence nearest to this length is quoted. */
const BEST_LENGTH = 80;
/** Against the logarithms of a sentence's length and of how common its wording is. */
const BLEMISH_COST = 2;

type Highlight = Result<"highlights">["praised"][number];

/** An opinion without its sentence's words, which would take many times the memory of the review. */
interface Mention extends Omit<Opinion, "sentence"> {
  review: StoredReview;
  text: string;
  /** How ill its sentence serves as a quote. Infinite if it cannot. */
  cost: number;
}

const mentions = new WeakMap<StoredReview, Mention[]>();

function loadOpinionCounts(generation: Generation): Promise<OpinionCounts> {
  return generation.whole(OPINION_COUNTS);
}

function costOf(reader: PassageReader, review: StoredReview, sentence: Sentence): number {
  const blemishes = reader.blemishesOf(sentence, sentence.start < shownReview(review).title.length);
  if (!standsAlone(sentence) || blemishes > MOST_BLEMISHES) return Number.POSITIVE_INFINITY;
  return Math.abs(Math.log(sentence.text.length / BEST_LENGTH)) + BLEMISH_COST * blemishes;
}

/** A common wording of an opinion, with a sentence that reads well and whose words `quoted` does not hold yet. */
function present(group: Mention[], reviews: number, quoted: Set<string>): Highlight | undefined {
  const wordings = groupBy(group, ({ phrase }) => phrase);
  const [best] = group
    .filter(({ text, cost }) => Number.isFinite(cost) && !quoted.has(tokenize(text).join()))
    .map((mention) => ({ ...mention, cost: mention.cost - Math.log(wordings.get(mention.phrase)?.length ?? 1) }))
    .sort((a, b) => a.cost - b.cost);
  if (!best) return undefined;
  quoted.add(tokenize(best.text).join());
  return { phrase: best.phrase, reviews, quote: { text: best.text, rating: ratingOf(best.review) } };
}

export async function highlights(view: View, call: Call<"highlights">): Promise<Result<"highlights">> {
  const { generation, catalogue } = view;
  const item = catalogue.numberOf(call.item);
  if (item < 0) throw new RevectorError("not-found", `There is no item "${call.item}".`);
  const [reader, shop, [row], profile, [{ title = "" }]] = await Promise.all([
    generation.once(loadPassageReader),
    generation.once(loadOpinionCounts),
    generation.read(ITEM_RATINGS, [item]),
    view.profileOf({ user: call.user }),
    catalogue.items([item]),
  ]);
  const [stored, { parts }, isInLanguage] = await Promise.all([
    view.reviews(row?.numbers.slice(-LATEST_REVIEWS) ?? []),
    interestsOf(view, reader, { user: call.user, profile }),
    languageFilter(reader, call.language),
  ]);
  const reviews = [...stored.filter((review) => review !== undefined), ...view.live.ofItem(catalogue.idOf(item))].slice(
    -LATEST_REVIEWS,
  );
  const found = await mapYielding(reviews, (review) => {
    if (!isInLanguage(review)) return [];
    const own =
      mentions.get(review) ??
      opinionsOf(reader, review).map(({ key, term, praised, phrase, sentence }) => ({
        key,
        term,
        praised,
        phrase,
        review,
        text: sentence.text,
        cost: costOf(reader, review, sentence),
      }));
    mentions.set(review, own);
    return own;
  });

  // The sample holds some of this item's own reviews, which are no peers of it.
  const sampled = Math.min(1, shop.reviews / generation.manifest.counts.reviews) || 0;
  const peers = Math.max(0, shop.reviews - sampled * reviews.length);
  const { stems } = reader.model;
  // "Good kettle" says little of a kettle, so an aspect that the title names comes after the others.
  const named = new Set(reader.wordsOf(title).map(({ term }) => stems[term]));
  const ranked = [...groupBy(found.flat(), ({ key }) => key).values()].flatMap((group) => {
    const count = new Set(group.map(({ review }) => review)).size;
    const elsewhere = Math.max(0, (shop.counts[sortedIndexOf(shop.keys, group[0].key)] ?? 0) - sampled * count);
    const lift = count / reviews.length / ((elsewhere + 0.5) / (peers + 100));
    if (count < Math.max(FEWEST_REVIEWS, LEAST_SHARE * reviews.length) || lift < LEAST_LIFT) return [];
    const interest = parts.reduce(
      (sum, [{ terms, values }, weight]) =>
        sum + weight * (values[terms.findIndex((term) => stems[term] === stems[group[0].term])] ?? 0),
      0,
    );
    return { group, count, interest, isName: named.has(stems[group[0].term]), score: count * Math.log(lift) };
  });
  ranked.sort((a, b) => Number(a.isName) - Number(b.isName) || b.interest - a.interest || b.score - a.score);
  const quoted = new Set<string>();
  const listOf = (praised: boolean): Highlight[] =>
    ranked
      .filter(({ group }) => group[0].praised === praised)
      .flatMap(({ group, count }) => present(group, count, quoted) ?? [])
      .slice(0, MOST_HIGHLIGHTS);
  return { criticised: listOf(false), praised: listOf(true) };
}
