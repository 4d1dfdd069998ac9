import { isPublished } from "../../../plugin/rows/review.js";
import { toFlag } from "../../../plugin/rows/values.js";
import { INPUT_FIELDS } from "../columns/fields.js";
import { type Mapping, valueAt } from "../columns/mapping.js";
import type { Fields } from "../formats/row.js";

export const UNPUBLISHED = "not published";

const WITHHOLDING_FLAGS = ["spam", "isspam", "hidden", "ishidden", "deleted", "isdeleted", "archived", "rejected"];
/** What Yotpo and Judge.me give as the product of a review of the shop itself. */
const SHOP_ITEMS = new Set<unknown>(["yotpo_site_reviews", "judgeme-shop-reviews"]);

/** Tells which of an export's rows are no published review of an item. Platforms mark that in several columns. */
export class Moderation {
  private statuses: string[] = [];
  private flags: string[] = [];
  private parent?: string;
  private hasShopReviews = false;
  private columnsSeen = 0;
  /** A status column has a handful of values, and judging one costs more than the rest of its row. */
  private readonly verdicts = new Map<unknown, boolean>();

  constructor(private readonly mapping: Mapping<"reviews">) {}

  /** Why the row is left out, if it is. */
  reasonToDrop(fields: Fields): string | undefined {
    if (this.columnsSeen !== this.mapping.columnsSeen) this.findColumns();
    for (const column of this.statuses) if (!this.isPublished(valueAt(fields, column))) return UNPUBLISHED;
    for (const column of this.flags) if (toFlag(valueAt(fields, column))) return UNPUBLISHED;
    if (this.parent && Number(fields[this.parent]) > 0) return "reply to a review";
    const item = this.mapping.value(fields, "item");
    return (item ? SHOP_ITEMS.has(item) : this.hasShopReviews && item !== 0) ? "about the shop" : undefined;
  }

  private isPublished(status: unknown): boolean {
    const verdict = this.verdicts.get(status) ?? isPublished(status);
    if (this.verdicts.size < 100) this.verdicts.set(status, verdict);
    return verdict;
  }

  private findColumns(): void {
    const { mapping } = this;
    const present = (names: string[]): string[] => names.flatMap((name) => mapping.find(name) ?? []);
    const isGiven = mapping.given("status") !== undefined;
    this.statuses = isGiven ? [mapping.columns.status ?? []].flat() : present(INPUT_FIELDS.reviews.status.names);
    this.flags = isGiven ? [] : present(WITHHOLDING_FLAGS);
    this.parent = mapping.find("commentparent");
    this.hasShopReviews = present(["curated", "reviewtype"]).length > 0;
    this.columnsSeen = mapping.columnsSeen;
  }
}
