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
import { areOne, dropEchoes, type Written, wordsOf } from "./echoes.js";
import { sourcesOf } from "./inputs.js";
import { Moderation, UNPUBLISHED } from "./moderation.js";
import { checkCount, type Reading, SourceReader } from "./reading.js";
import { dropRepeatedRatings, dropRepeatedReviews } from "./repeats.js";
import { Tally } from "./report.js";
import type { Fields } from "./row.js";
import { checkOneScale, inferScale } from "./scale.js";

/** An export's row that is marked as unpublished. */
interface Withdrawal {
  id?: string;
  /** How many rows came before it. */
  row: number;
  source: number;
}

interface Withdrawals {
  byId: Map<string, Withdrawal>;
  /** Of the items that have live reviews, which may go by other ids than in the export. */
  byWords: Map<string, Withdrawal>;
  liveItems: Set<string>;
}

async function readExport(
  reader: SourceReader<"reviews">,
  dates: DateColumn,
  builder: DraftBuilder,
  withdrawals: Withdrawals,
  source: number,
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

  function writtenIn(fields: Fields): Written {
    const user = toId(mapping.value(fields, "user"), "user");
    return {
      user: isGuest(user) ? undefined : user,
      item: requiredId(mapping.value(fields, "item"), "item"),
      title: textOf(fields, "title"),
      text: textOf(fields, "text"),
    };
  }

  function withdraw(fields: Fields, id: string | undefined): void {
    const withdrawal = { id: id && detached(id), row: builder.count, source };
    if (withdrawal.id) withdrawals.byId.set(withdrawal.id, withdrawal);
    if (withdrawals.liveItems.has(toId(mapping.value(fields, "item"), "item"))) {
      withdrawals.byWords.set(wordsOf(writtenIn(fields)), withdrawal);
    }
  }

  await reader.each((fields, line) => {
    const writtenId = toId(mapping.value(fields, "id"), "id");
    const id = isBlank(writtenId) ? undefined : writtenId;
    const reason = moderation.reasonToDrop(fields);
    if (reason) {
      if (reason === UNPUBLISHED) withdraw(fields, id);
      return tally.drop(reason);
    }
    const { user, item, title, text } = writtenIn(fields);
    const rating = toRating(mapping.value(fields, "rating"));
    // Last, because the column takes note of the row.
    const time = dates.read(mapping.value(fields, "time"), builder.count, line);
    builder.push({ id, user, item, rating, title, text, time }, line);
    checkCount(builder.count, "reviews");
  });
  dates.settle(builder.time.values, tally.name);
  return { tally, start, end: builder.count, isLive: false, savedAt: await reader.savedAt() };
}

function readLive({ options, tallies }: Reading, builder: DraftBuilder): Part {
  const tally = new Tally("live writes", "reviews");
  const start = builder.count;
  for (const review of options.liveReviews ?? []) builder.push(review, ++tally.read);
  if (tally.read > 0) tallies.push(tally);
  return { tally, start, end: builder.count, isLive: true, savedAt: Date.now() };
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
function dropRefused(draft: Draft, { byId }: Withdrawals, { options }: Reading): void {
  for (const { start, end, savedAt } of draft.parts.filter(({ isLive }) => !isLive)) {
    for (let row = start; row < end; row++) {
      if (!draft.isKept(row)) continue;
      const isWithdrawn = byId.size > 0 && row < (byId.get(textAt(draft.reviews.id, row))?.row ?? 0);
      const reason = isWithdrawn ? UNPUBLISHED : options.reject?.(draft.reviewAt(row), savedAt);
      if (reason) draft.drop(row, reason);
    }
  }
}

/** Drops the live reviews that an export, saved since they arrived, marks as unpublished. */
function dropModerated(draft: Draft, { start }: Part, { byId, byWords }: Withdrawals, { options }: Reading): void {
  for (const [place, review] of (options.liveReviews ?? []).entries()) {
    const alike = byWords.get(wordsOf(review));
    const withdrawal = byId.get(review.id ?? "") ?? (alike && areOne(review, alike) ? alike : undefined);
    if (withdrawal && review.at <= draft.parts[withdrawal.source].savedAt && draft.isKept(start + place)) {
      draft.drop(start + place, UNPUBLISHED);
    }
  }
}

export async function readReviews(
  reading: Reading,
  catalogue: Catalogue,
): Promise<Pick<Corpus, "reviews" | "users" | "scale">> {
  const { scale: given, dateOrder } = reading.inputs;
  const sources = sourcesOf(reading.inputs, "reviews");
  const builder = new DraftBuilder();
  const liveItems = new Set(reading.options.liveReviews?.map(({ item }) => item));
  const withdrawals: Withdrawals = { byId: new Map(), byWords: new Map(), liveItems };
  const parts: Part[] = [];
  for (const source of sources) {
    const reader = new SourceReader(reading, "reviews", source, (item) => catalogue.lists(item));
    parts.push(await readExport(reader, new DateColumn(dateOrder), builder, withdrawals, parts.length));
  }
  const live = readLive(reading, builder);
  parts.push(live);
  if (sources.length > 0 && live.start === 0) parts[0].tally.refuseAsEmpty();
  const draft = builder.build(parts);
  const scale = builder.count > 0 ? settleScale(draft, given) : undefined;
  dropRefused(draft, withdrawals, reading);
  dropModerated(draft, live, withdrawals, reading);
  dropRepeatedReviews(draft);
  dropEchoes(draft, live);
  dropRepeatedRatings(draft);
  const { reviews, users } = draft.finish(catalogue.ids);
  return { reviews, users, ...(reviews.count > 0 && { scale }) };
}
