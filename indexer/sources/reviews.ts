import type { Scale } from "../../plugin/generation/manifest.js";
import { LIMITS } from "../../plugin/limits.js";
import { isGuest } from "../../plugin/rows/review.js";
import { isBlank } from "../../plugin/rows/words.js";
import type { Corpus } from "../corpus.js";
import { textAt } from "../text/column.js";
import type { Catalogue } from "./catalogue.js";
import { BadCell, detached, requiredId, toId, toRating, toText } from "./cells.js";
import { DateColumn } from "./dates.js";
import { type Draft, DraftBuilder, type Part } from "./draft.js";
import { Moderation, UNPUBLISHED } from "./moderation.js";
import { checkCount, type Reading, SourceReader } from "./reading.js";
import { dropRepeatedRatings, dropRepeatedReviews } from "./repeats.js";
import { Tally } from "./report.js";
import type { Fields } from "./row.js";
import { checkOneScale, inferScale } from "./scale.js";

/** For each review id that an export marks as unpublished, how many rows came before that mark. */
type Withdrawals = Map<string, number>;

async function readExport(
  reader: SourceReader<"reviews">,
  dates: DateColumn,
  builder: DraftBuilder,
  withdrawals: Withdrawals,
): Promise<Part> {
  const { mapping, tally } = reader;
  const moderation = new Moderation(mapping);
  const start = builder.count;

  function textOf(fields: Fields, field: "title" | "text"): string {
    const text = toText(mapping.value(fields, field), field);
    if (text.length > LIMITS.textLength)
      throw new BadCell(field, `is past the textLength limit of ${LIMITS.textLength}`);
    return text;
  }

  await reader.each((fields, line) => {
    const writtenId = toId(mapping.value(fields, "id"), "id");
    const id = isBlank(writtenId) ? undefined : writtenId;
    const reason = moderation.reasonToDrop(fields);
    if (reason) {
      if (id && reason === UNPUBLISHED) withdrawals.set(detached(id), builder.count);
      return tally.drop(reason);
    }
    const user = toId(mapping.value(fields, "user"), "user");
    const review = {
      id,
      user: isGuest(user) ? undefined : user,
      item: requiredId(mapping.value(fields, "item"), "item"),
      rating: toRating(mapping.value(fields, "rating")),
      title: textOf(fields, "title"),
      text: textOf(fields, "text"),
      // Last, because the column takes note of the row.
      time: dates.read(mapping.value(fields, "time"), builder.count, line),
    };
    builder.push(review, line);
    checkCount(builder.count, "reviews");
  });
  dates.settle(builder.time.values, tally.name);
  return { tally, start, end: builder.count, isLive: false };
}

function readLive({ options, tallies }: Reading, builder: DraftBuilder): Part {
  const tally = new Tally("live writes", "reviews");
  const start = builder.count;
  for (const review of options.liveReviews ?? []) builder.push(review, ++tally.read);
  if (tally.read > 0) tallies.push(tally);
  return { tally, start, end: builder.count, isLive: true };
}

function settleScale(draft: Draft, given: Scale | undefined): Scale {
  const { rating } = draft.reviews;
  const exports = draft.parts.filter(({ isLive }) => !isLive);
  if (!given)
    checkOneScale(exports.map(({ tally, start, end }) => ({ name: tally.name, ratings: rating.subarray(start, end) })));
  const { min, max } = given ?? inferScale(rating);
  const hint = given ? "" : ". If that is not the shop's scale, pass --scale MIN:MAX";
  for (let row = 0; row < rating.length; row++) {
    if (rating[row] >= min && rating[row] <= max) continue;
    // Nobody can correct a live write in a file, so it must not stop a reindex.
    if (draft.partOf(row).isLive) draft.drop(row, "outside the scale");
    else draft.dropAsBad(row, "rating", `${rating[row]} is outside the scale ${min} to ${max}${hint}`);
  }
  for (const { tally } of exports) tally.check();
  return { min, max };
}

/** Drops the exported rows that a later row withdraws, or that the caller rejects. */
function dropRefused(draft: Draft, withdrawals: Withdrawals, { options }: Reading): void {
  const exported = draft.parts.findLast(({ isLive }) => !isLive)?.end ?? 0;
  for (let row = 0; row < exported; row++) {
    if (!draft.isKept(row)) continue;
    const isWithdrawn = withdrawals.size > 0 && row < (withdrawals.get(textAt(draft.reviews.id, row)) ?? 0);
    const reason = isWithdrawn ? UNPUBLISHED : options.reject?.(draft.reviewAt(row));
    if (reason) draft.drop(row, reason);
  }
}

export async function readReviews(
  reading: Reading,
  catalogue: Catalogue,
): Promise<Pick<Corpus, "reviews" | "users" | "scale">> {
  const { reviews: sources = [], scale: given, dateOrder } = reading.inputs;
  const builder = new DraftBuilder();
  const withdrawals: Withdrawals = new Map();
  const parts: Part[] = [];
  for (const source of sources) {
    const reader = new SourceReader(reading, "reviews", source, (item) => catalogue.lists(item));
    parts.push(await readExport(reader, new DateColumn(dateOrder), builder, withdrawals));
  }
  parts.push(readLive(reading, builder));
  if (sources.length > 0 && builder.count === 0) parts[0].tally.refuseAsEmpty();
  const draft = builder.build(parts);
  const scale = builder.count > 0 ? settleScale(draft, given) : undefined;
  dropRefused(draft, withdrawals, reading);
  dropRepeatedReviews(draft);
  dropRepeatedRatings(draft);
  const { reviews, users } = draft.finish(catalogue.ids);
  return { reviews, users, ...(reviews.count > 0 && { scale }) };
}
