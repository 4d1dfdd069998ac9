import { RevectorError } from "../../../plugin/common/errors.js";
import { DAY_MS, type DateOrder, fromDigits, fromEpoch, notATime, readTime } from "../../../plugin/rows/time.js";
import { quoted } from "../../../plugin/rows/values.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { BadCell, oncePerRun, single } from "./cells.js";

/** Spreadsheets count days from 30 December 1899. These are 1 January of 1970, 1990 and 2100. */
const SERIAL = { epoch: 25_569, first: 32_874, last: 73_051 };

const ZONED = /:\d\d(?:\.\d{1,9})? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$/;

export function fromSerial(days: number): number {
  return days >= SERIAL.first && days < SERIAL.last
    ? Math.round(((days - SERIAL.epoch) * DAY_MS) / 1e3) * 1e3
    : Number.NaN;
}

function checked(time: number, value: unknown): number {
  if (Number.isNaN(time)) throw new BadCell("time", notATime(value));
  return time;
}

/**
 * Parses the time column of one source. A value such as 01/02/2024 or 45000 is ambiguous by itself, so `read` gives
 * a provisional time, and `resolve` corrects it once the whole column has been seen.
 */
export class DateColumn {
  /** Whether every time so far is an instant: a count since 1970, a Date, or a clock with its zone. */
  isExact = true;
  private readonly numericRows = new GrowableArray(Int32Array);
  private readonly ambiguousRows = new GrowableArray(Int32Array);
  private readonly dayFirstTimes = new GrowableArray(Float64Array);
  private readonly ordersSeen = new Set<DateOrder>();
  private firstAmbiguous?: { line: number; value: unknown };
  private readonly parse = oncePerRun((value) => {
    const read = readTime(value);
    const isText = typeof value === "string" && read !== undefined && !(typeof read === "object" && "count" in read);
    if (this.isExact && isText) this.isExact = ZONED.test(value);
    return read;
  });

  constructor(private readonly order?: DateOrder) {}

  /** The time of a row that will be kept, or NaN for none. It may change in `resolve`. */
  read(cell: unknown, row: number, line: number): number {
    const value = single(cell);
    const read = this.parse(value);
    if (read === undefined) return Number.NaN;
    if (typeof read === "number") return checked(read, value);
    if ("count" in read) {
      if (Number.isNaN(read.count)) return Number.NaN;
      checked(fromEpoch(read.count), value);
      this.numericRows.push(row);
      return read.count;
    }
    if (this.order) return checked(read[this.order], value);
    if (Number.isNaN(read["day-first"] + read["month-first"])) {
      const order = Number.isNaN(read["day-first"]) ? "month-first" : "day-first";
      checked(read[order], value);
      this.ordersSeen.add(order);
      return read[order];
    }
    this.firstAmbiguous ??= { line, value };
    this.ambiguousRows.push(row);
    this.dayFirstTimes.push(read["day-first"]);
    return read["month-first"];
  }

  resolve(times: Float64Array, source: string): void {
    const counts = this.numericRows.values;
    const toTime =
      [fromSerial, fromDigits].find((convert) => counts.every((row) => !Number.isNaN(convert(times[row])))) ??
      fromEpoch;
    if (counts.length > 0 && toTime !== fromEpoch) this.isExact = false;
    for (const row of counts) times[row] = toTime(times[row]);
    if (this.inferredOrder(source) !== "day-first") return;
    const dayFirst = this.dayFirstTimes.values;
    for (const [index, row] of this.ambiguousRows.values.entries()) times[row] = dayFirst[index];
  }

  private inferredOrder(source: string): DateOrder | undefined {
    if (!this.firstAmbiguous || this.ordersSeen.size === 1) return [...this.ordersSeen][0];
    const { line, value } = this.firstAmbiguous;
    // No country writes the month first with dots.
    if (this.ordersSeen.size === 0 && /^\s*\d+\./.test(String(value))) return "day-first";
    throw new RevectorError(
      "invalid",
      `${source}, line ${line}: the date ${quoted(value)} can be read day first or month first, and its column ` +
        `${this.ordersSeen.size ? "has dates of both kinds" : "does not show which"}. ` +
        "Pass --date-order day-first or --date-order month-first",
    );
  }
}
