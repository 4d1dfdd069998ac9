import { isBlank } from "../../../plugin/rows/values.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { BadCell, detached, toId } from "../columns/cells.js";
import { DateColumn } from "../columns/dates.js";
import { type Source, sourcesOf } from "../columns/inputs.js";
import { checkCount } from "../columns/limits.js";
import { RowCounter } from "../columns/report.js";
import { type ReadContext, SourceReader } from "../columns/source-reader.js";
import type { Fields } from "../formats/row.js";
import { dropRepeatedRatings, dropRepeatedReviews, dropWithdrawn, type Withdrawals } from "./duplicates.js";
import { Moderation, UNPUBLISHED } from "./moderation.js";
import { contentOf, itemOf, ratingOfRow, reviewerName } from "./review-row.js";
import { ReviewRowsBuilder, type SourceRange } from "./rows.js";
import { applyScale } from "./scale.js";
import { REVIEWS } from "./schema.js";
import { SharedAddresses } from "./shared-addresses.js";

const UNCURATED_NOTE =
  "reviews are not curated yet. They teach the models, and are not quoted. " +
  "If the shop publishes reviews automatically, pass --quote-uncurated.";

/** What the review sources of one reindex add to. */
interface Target {
  catalogue: CatalogueBuilder;
  builder: ReviewRowsBuilder;
  withdrawals: Withdrawals;
}

function unlessBad<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadCell) return undefined;
    throw error;
  }
}

async function readExport(
  context: ReadContext,
  source: Source,
  { catalogue, builder, withdrawals }: Target,
): Promise<SourceRange> {
  const { dateOrder, quoteUncurated } = context.inputs;
  const { live } = context.options;
  const isItem = (code: string): boolean => (catalogue.productOf(code) ?? catalogue.productTitled(code)) !== undefined;
  const reader = new SourceReader(context, REVIEWS, source, isItem);
  const { mapping, counter } = reader;
  const [moderation, dates, addresses] = [new Moderation(mapping), new DateColumn(dateOrder), new SharedAddresses()];
  const start = builder.count;
  let [uncurated, unrated] = [0, 0];

  function withdraw(fields: Fields, id: string | undefined, item: string): void {
    if (id) withdrawals.set(detached(id), builder.count);
    const content = live && unlessBad(() => contentOf(fields, mapping, item));
    if (!content) return;
    const rating = unlessBad(() => ratingOfRow(fields, mapping)) ?? Number.NaN;
    live.noteUnpublished({ id, ...content, rating }, moderation.isPending(fields));
  }

  const held = (): number => builder.count;
  await reader.each(held, (fields, line) => {
    const rawId = toId(mapping.value(fields, "id"), "id");
    const id = isBlank(rawId) ? undefined : rawId;
    const item = itemOf(fields, mapping, catalogue);
    const kind = moderation.kindOf(fields, item);
    if (kind === UNPUBLISHED) withdraw(fields, id, item);
    if (kind && kind !== "not curated" && kind !== "perhaps a reply") return counter.drop(kind);
    const { user, title, text } = contentOf(fields, mapping, item);
    const rating = ratingOfRow(fields, mapping);
    // Last, because `dates` remembers the row number, which a bad row would not keep.
    const time = dates.read(mapping.value(fields, "time"), builder.count, line);
    const isUncurated = kind === "not curated" && !quoteUncurated;
    const unquoted = isUncurated || kind === "perhaps a reply" || mapping.cell(fields, "unquoted") === true;
    if (isUncurated) uncurated++;
    if (Number.isNaN(rating)) unrated++;
    if (user?.includes("@")) addresses.note(builder.count, user, reviewerName(fields, mapping));
    builder.push({ id, user, item, rating, title, text, time, unquoted }, line);
    checkCount(builder.count, "reviews");
  });
  dates.resolve(builder.time.values, counter.name);
  counter.note(unrated, "reviews have no rating. Their text and the interaction count.");
  counter.note(uncurated, UNCURATED_NOTE);
  counter.note(addresses.split(builder), "reviews are under an address that many people share. Each name is a user.");
  return { counter, start, end: builder.count, isLive: false, hasExactTimes: dates.isExact };
}

function readLive({ options, counters }: ReadContext, { catalogue, builder }: Target): SourceRange {
  const counter = new RowCounter("live writes", "reviews");
  const start = builder.count;
  for (const review of options.live?.reviews() ?? []) {
    builder.push({ ...review, item: catalogue.productOf(review.item) ?? review.item }, ++counter.read);
  }
  if (counter.read > 0) counters.push(counter);
  return { counter, start, end: builder.count, isLive: true };
}

/** Reads the exports and then the live reviews, and leaves one row for each review. */
export async function readReviews(
  context: ReadContext,
  catalogue: CatalogueBuilder,
): Promise<Pick<Corpus, "reviews" | "users" | "scale">> {
  const { live } = context.options;
  const builder = new ReviewRowsBuilder();
  const target: Target = { catalogue, builder, withdrawals: new Map() };
  const ranges: SourceRange[] = [];
  for (const source of sourcesOf(context.inputs, "reviews")) ranges.push(await readExport(context, source, target));
  if (builder.count === 0) ranges[0]?.counter.refuseAsEmpty();
  ranges.push(readLive(context, target));

  const rows = builder.build(ranges);
  const scale = builder.count > 0 ? applyScale(rows, context.inputs.scale) : undefined;
  dropWithdrawn(rows, target.withdrawals);
  live?.resolve(rows);
  dropRepeatedReviews(rows);
  dropRepeatedRatings(rows);
  live?.noteDropped(rows);
  const { reviews, users } = rows.finish(catalogue.ids);
  return { reviews, users, ...(reviews.count > 0 && { scale }) };
}
