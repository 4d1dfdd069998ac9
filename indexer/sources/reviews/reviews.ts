import { LIMITS } from "../../../plugin/common/limits.js";
import { plainText } from "../../../plugin/rows/markup.js";
import { isGuest } from "../../../plugin/rows/review.js";
import { isBlank } from "../../../plugin/rows/values.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { BadCell, detached, toId, toRating, toText } from "../columns/cells.js";
import { DateColumn } from "../columns/dates.js";
import { type Source, sourcesOf } from "../columns/inputs.js";
import { cellText, valueAt } from "../columns/source-columns.js";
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
import { ReviewRowsBuilder, type SourceRange } from "./rows.js";
import { applyScale } from "./scale.js";
import { REVIEWS, type ReviewMapping } from "./schema.js";
import { SharedAddresses } from "./shared-addresses.js";

function textOf(fields: Fields, mapping: ReviewMapping, field: "title" | "text"): string {
  const text = toText(mapping.value(fields, field), field);
  if (text.length > LIMITS.textLength) throw new BadCell(field, `is past the textLength limit of ${LIMITS.textLength}`);
  return mapping.platform?.isHtml ? plainText(text) : text;
}

/** The row's product. Exports fill an id, a handle or a SKU, and not always the same one. "" where it names none. */
function itemOf(fields: Fields, mapping: ReviewMapping, catalogue: CatalogueBuilder): string {
  const code = toId(mapping.value(fields, "item"), "item");
  const product = catalogue.productOf(code);
  if (product !== undefined || (code && catalogue.items.length === 0)) return product ?? code;
  const others = (mapping.alternatives.item ?? []).map((column) => cellText(valueAt(fields, column)));
  const titled = /title|name/i.test(mapping.columns.item ?? "") ? catalogue.productTitled(code) : undefined;
  const joined = titled ?? others.map((other) => catalogue.productOf(other)).find(Boolean);
  return joined ?? (code || toId(others.find(Boolean), "item"));
}

function contentOf(fields: Fields, mapping: ReviewMapping, item: string): ReviewContent {
  if (!item) throw new BadCell("item", "is empty");
  const user = toId(mapping.value(fields, "user"), "user");
  return {
    user: isGuest(user) || (user === "0" && mapping.platform?.zeroIsGuest) ? undefined : user,
    item,
    title: textOf(fields, mapping, "title"),
    text: textOf(fields, mapping, "text"),
  };
}

function ratingOf(fields: Fields, mapping: ReviewMapping): number {
  const rating = toRating(mapping.value(fields, "rating"));
  return rating === 0 && mapping.platform?.zeroIsUnrated ? Number.NaN : rating;
}

function unlessBad<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadCell) return undefined;
    throw error;
  }
}

function reviewerName(fields: Fields, mapping: ReviewMapping): string {
  for (const name of [mapping.platform?.reviewerName ?? "", ...REVIEWS.fields.user.lastResort]) {
    if (mapping.find(name)) return cellText(mapping.cell(fields, name));
  }
  return "";
}

async function readExport(
  context: ReadContext,
  source: Source,
  catalogue: CatalogueBuilder,
  builder: ReviewRowsBuilder,
  withdrawals: Withdrawals,
  sourceIndex: number,
): Promise<SourceRange> {
  const { dateOrder, quoteUncurated } = context.inputs;
  const isItem = (code: string): boolean => (catalogue.productOf(code) ?? catalogue.productTitled(code)) !== undefined;
  const reader = new SourceReader(context, REVIEWS, source, isItem);
  const { mapping, counter } = reader;
  const [moderation, dates, addresses] = [new Moderation(mapping), new DateColumn(dateOrder), new SharedAddresses()];
  const start = builder.count;
  let [uncurated, unrated] = [0, 0];

  function withdraw(fields: Fields, id: string | undefined, item: string): void {
    const withdrawal = { id: id && detached(id), row: builder.count, source: sourceIndex };
    if (withdrawal.id) withdrawals.byId.set(withdrawal.id, withdrawal);
    const { live } = context.options;
    const review = live && unlessBad(() => ({ id, ...contentOf(fields, mapping, item) }));
    const rating = unlessBad(() => ratingOf(fields, mapping)) ?? Number.NaN;
    if (review) live.noteUnpublished({ ...review, rating }, moderation.isPending(fields));
    if (withdrawals.liveItems.has(item)) withdrawals.byWords.set(wordsOf(contentOf(fields, mapping, item)), withdrawal);
  }

  await reader.each((fields, line) => {
    const rawId = toId(mapping.value(fields, "id"), "id");
    const id = isBlank(rawId) ? undefined : rawId;
    const item = itemOf(fields, mapping, catalogue);
    const kind = moderation.kindOf(fields, item);
    if (kind === UNPUBLISHED) withdraw(fields, id, item);
    if (kind && (kind !== "not curated" || !quoteUncurated)) return counter.drop(kind);
    const { user, title, text } = contentOf(fields, mapping, item);
    const rating = ratingOf(fields, mapping);
    // Last, because `dates` remembers the row number, which a bad row would not keep.
    const time = dates.read(mapping.value(fields, "time"), builder.count, line);
    const isHeldBack = kind !== undefined && !quoteUncurated;
    const unquoted = isHeldBack || mapping.cell(fields, "unquoted") === true || undefined;
    if (isHeldBack) uncurated++;
    if (Number.isNaN(rating)) unrated++;
    if (user?.includes("@")) addresses.note(builder.count, user, reviewerName(fields, mapping));
    builder.push({ id, user, item, rating, title, text, time, unquoted }, line);
    checkCount(builder.count, "reviews");
  });
  dates.resolve(builder.time.values, counter.name);
  counter.note(unrated, "reviews have no rating. Their text and the interaction count.");
  counter.note(
    uncurated,
    "reviews are not curated yet. They teach the models, and are not quoted. If the shop publishes reviews automatically, pass --quote-uncurated.",
  );
  counter.note(addresses.split(builder), "reviews are under an address that many people share. Each name is a user.");
  return {
    counter,
    start,
    end: builder.count,
    isLive: false,
    hasExactTimes: dates.isExact,
    savedAt: await reader.savedAt(),
  };
}

export async function readReviews(
  context: ReadContext,
  catalogue: CatalogueBuilder,
): Promise<Pick<Corpus, "reviews" | "users" | "scale">> {
  const { scale: given } = context.inputs;
  const sources = sourcesOf(context.inputs, "reviews");
  const builder = new ReviewRowsBuilder();
  const liveItems = new Set(context.options.liveReviews?.map(({ item }) => item));
  const withdrawals: Withdrawals = { byId: new Map(), byWords: new Map(), liveItems };
  const ranges: SourceRange[] = [];
  for (const source of sources) {
    ranges.push(await readExport(context, source, catalogue, builder, withdrawals, ranges.length));
  }
  const live = readLive(context, builder);
  ranges.push(live);
  if (sources.length > 0 && live.start === 0) ranges[0].counter.refuseAsEmpty();
  const rows = builder.build(ranges);
  const scale = builder.count > 0 ? applyScale(rows, given) : undefined;
  for (const [row, rating] of rows.reviews.rating.entries()) if (Number.isNaN(rating)) rows.drop(row, "not rated");
  dropRefused(rows, withdrawals, context);
  context.options.live?.resolve(rows);
  dropModerated(rows, live, withdrawals, context);
  dropRepeatedReviews(rows);
  dropLiveDuplicates(rows, live);
  dropRepeatedRatings(rows);
  context.options.live?.noteDropped(rows);
  const { reviews, users } = rows.finish(catalogue.ids);
  return { reviews, users, ...(reviews.count > 0 && { scale }) };
}
