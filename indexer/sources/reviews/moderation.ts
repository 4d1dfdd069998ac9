import { isPending, isPublished } from "../../../plugin/rows/review.js";
import { toFlag } from "../../../plugin/rows/values.js";
import { cellText, valueAt } from "../columns/source-columns.js";
import type { Fields } from "../formats/row.js";
import type { RowKind } from "../platforms/platform.js";
import { REVIEWS, type ReviewMapping } from "./schema.js";

export const UNPUBLISHED = "not published";

const WITHHOLDING_FLAGS = ["spam", "isspam", "hidden", "ishidden", "deleted", "isdeleted", "archived", "rejected"];

/** Tells which of an export's rows are no published review of an item. Platforms mark that in several columns. */
export class Moderation {
  private statuses: string[] = [];
  private flags: string[] = [];
  private columnsSeen = 0;
  /** A status column has a handful of values, and judging one costs more than the rest of its row. */
  private readonly verdicts = new Map<unknown, boolean>();

  constructor(private readonly mapping: ReviewMapping) {}

  /** Nothing for a published review of an item. `item` is what the row gives as its item. */
  kindOf(fields: Fields, item: string): RowKind | undefined {
    const { mapping } = this;
    if (this.columnsSeen !== mapping.source.names.size) this.findColumns();
    for (const column of this.statuses) if (!this.isPublished(valueAt(fields, column))) return UNPUBLISHED;
    for (const column of this.flags) if (toFlag(valueAt(fields, column))) return UNPUBLISHED;
    const isOverridden = (name: string): boolean =>
      mapping.given("status") !== undefined &&
      mapping.find(name) !== mapping.columns.status &&
      REVIEWS.fields.status.names.includes(name.replaceAll("_", ""));
    return mapping.platform?.kindOf?.((name) =>
      name === "item" ? item : isOverridden(name) ? "" : cellText(mapping.cell(fields, name)),
    );
  }

  /** Whether an unpublished row only awaits a moderator. */
  isPending(fields: Fields): boolean {
    return this.statuses.some((column) => isPending(cellText(valueAt(fields, column))));
  }

  private isPublished(status: unknown): boolean {
    const verdict = this.verdicts.get(status) ?? isPublished(status);
    if (this.verdicts.size < 100) this.verdicts.set(status, verdict);
    return verdict;
  }

  private findColumns(): void {
    const { mapping } = this;
    const present = (names: string[]): string[] => names.flatMap((name) => mapping.source.findAll(name));
    const isGiven = mapping.given("status") !== undefined;
    const own = present(mapping.platform?.ownStatuses ?? []);
    const statuses = isGiven ? [mapping.columns.status ?? []].flat() : present(REVIEWS.fields.status.names);
    this.statuses = statuses.filter((column) => !own.includes(column));
    this.flags = isGiven ? [] : present(WITHHOLDING_FLAGS);
    this.columnsSeen = mapping.source.names.size;
  }
}
