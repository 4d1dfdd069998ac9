import { LIMITS } from "../../../plugin/common/limits.js";
import { isGuest } from "../../../plugin/rows/review.js";
import { isBlank } from "../../../plugin/rows/values.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { BadCell, detached, requiredId, toId, toRating, toText } from "../columns/cells.js";
import { DateColumn } from "../columns/dates.js";
import { sourcesOf } from "../columns/inputs.js";
import { checkCount, type ReadContext, SourceReader } from "../columns/source-reader.js";
import type { Fields } from "../formats/row.js";
import { dropRepeatedRatings, dropRepeatedReviews } from "./duplicates.js";
import {
  dropLiveDuplicates,
  dropModerated,
  dropRefused,
  type ReviewContent,
  readLive,
  type Withdrawals,
  wordsOf,
} from "./live.js";
import { Moderation, UNPUBLISHED } from "./moderation.js";
import { type ReviewRows, ReviewRowsBuilder, type SourceRange } from "./rows.js";
import { checkOneScale, inferScale } from "./scale.js";

async function readExport(
  reader: SourceReader<"reviews">,
  dates: DateColumn,
  builder: ReviewRowsBuilder,
  withdrawals: Withdrawals,
  source: number,
): Promise<SourceRange> {
  const { mapping, counter } = reader;
  const moderation = new Moderation(mapping);
  const start = builder.count;

  function textOf(fields: Fields, field: "title" | "text"): string {
    const text = toText(mapping.value(fields, field), field);
    if (text.length > LIMITS.textLength)
      throw new BadCell(field, `is past the textLength limit of ${LIMITS.textLength}`);
    return text;
  }

  function contentOf(fields: Fields): ReviewContent {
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
      withdrawals.byWords.set(wordsOf(contentOf(fields)), withdrawal);
    }
  }

  await reader.each((fields, line) => {
    const rawId = toId(mapping.value(fields, "id"), "id");
    const id = isBlank(rawId) ? undefined : rawId;
    const reason = moderation.reasonToDrop(fields);
    if (reason) {
      if (reason === UNPUBLISHED) withdraw(fields, id);
      return counter.drop(reason);
    }
    const { user, item, title, text } = contentOf(fields);
    const rating = toRating(mapping.value(fields, "rating"));
    // Last, because `dates` remembers the row number, which a bad row would not keep.
    const time = dates.read(mapping.value(fields, "time"), builder.count, line);
    builder.push({ id, user, item, rating, title, text, time }, line);
    checkCount(builder.count, "reviews");
  });
  dates.resolve(builder.time.values, counter.name);
  return { counter, start, end: builder.count, isLive: false, savedAt: await reader.savedAt() };
}

function applyScale(rows: ReviewRows, given: Scale | undefined): Scale {
  const { rating } = rows.reviews;
  const exports = rows.ranges.filter(({ isLive }) => !isLive);
  if (!given)
    checkOneScale(
      exports.map(({ counter, start, end }) => ({ name: counter.name, ratings: rating.subarray(start, end) })),
    );
  const { min, max } = given ?? inferScale(rating);
  const hint = given ? "" : ". If that is not the shop's scale, pass --scale MIN:MAX";
  for (let row = 0; row < rating.length; row++) {
    if (rating[row] >= min && rating[row] <= max) continue;
    // Nobody can correct a live write in a file, so it must not stop a reindex.
    if (rows.rangeOf(row).isLive) rows.drop(row, "outside the scale");
    else rows.dropAsBad(row, "rating", `${rating[row]} is outside the scale ${min} to ${max}${hint}`);
  }
  for (const { counter } of exports) counter.check();
  return { min, max };
}

export async function readReviews(
  context: ReadContext,
  catalogue: CatalogueBuilder,
): Promise<Pick<Corpus, "reviews" | "users" | "scale">> {
  const { scale: given, dateOrder } = context.inputs;
  const sources = sourcesOf(context.inputs, "reviews");
  const builder = new ReviewRowsBuilder();
  const liveItems = new Set(context.options.liveReviews?.map(({ item }) => item));
  const withdrawals: Withdrawals = { byId: new Map(), byWords: new Map(), liveItems };
  const ranges: SourceRange[] = [];
  for (const source of sources) {
    const reader = new SourceReader(context, "reviews", source, (item) => catalogue.lists(item));
    ranges.push(await readExport(reader, new DateColumn(dateOrder), builder, withdrawals, ranges.length));
  }
  const live = readLive(context, builder);
  ranges.push(live);
  if (sources.length > 0 && live.start === 0) ranges[0].counter.refuseAsEmpty();
  const rows = builder.build(ranges);
  const scale = builder.count > 0 ? applyScale(rows, given) : undefined;
  dropRefused(rows, withdrawals, context);
  dropModerated(rows, live, withdrawals, context);
  dropRepeatedReviews(rows);
  dropLiveDuplicates(rows, live);
  dropRepeatedRatings(rows);
  const { reviews, users } = rows.finish(catalogue.ids);
  return { reviews, users, ...(reviews.count > 0 && { scale }) };
}
