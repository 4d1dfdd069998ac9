import type { Attributes } from "../../../plugin/rows/attributes.js";
import { type DateOrder, isoTime, readTime } from "../../../plugin/rows/time.js";
import { quoted } from "../../../plugin/rows/values.js";
import { fromSerial } from "../columns/dates.js";

const LONGEST = 40;
/** 14/03/2024, 3/14/24 9:30, March 14, 2024 and 14-Mar-2024. */
const DATE =
  /^(?:\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d,? \d\d?:)|(?:\p{L}{3,}\.? \d\d?\w*,?|\d\d?\.?[ -]\p{L}{3,}\.?)[ -]\d{4})/u;
/** 8/10/12 is a date only under a name that says so. */
const SHORT_DATE = /^\d\d?[-/.]\d\d?[-/.]\d\d$/;
const DATE_NAME = /date|created|updated|release|_at$/i;

function isDate(name: string, text: string): boolean {
  return text.length <= LONGEST && (DATE.test(text) || (SHORT_DATE.test(text) && DATE_NAME.test(name)));
}

/** The dates of one column in ISO form, or nothing if their order of day and month does not show. */
function isoDates(texts: Set<string>, given?: DateOrder): Map<string, string> | undefined {
  const read = [...texts].map((text) => [text, readTime(text)] as const);
  const open = read.flatMap(([, time]) => (typeof time === "object" && "day-first" in time ? time : []));
  const possible = (["day-first", "month-first"] as const).filter((order) =>
    open.every((time) => !Number.isNaN(time[order])),
  );
  const hasDots = [...texts].every((text) => /^\d\d?\./.test(text));
  const order = given ?? (possible.length === 1 || hasDots || open.length === 0 ? possible[0] : undefined);
  if (!order) return undefined;
  return new Map(
    read.flatMap(([text, time]) => {
      const instant = typeof time === "object" && "day-first" in time ? time[order] : Number(time);
      return Number.isNaN(instant) ? [] : [[text, isoTime(instant, text)]];
    }),
  );
}

/** Rewrites the attributes that mostly hold dates in ISO form, so that a filter can compare them. Returns notes. */
export function normaliseDates(rows: Attributes[], order?: DateOrder): string[] {
  // `lead` is how many more of a column's texts are dates than are not.
  const columns = new Map<string, { dates: Set<string>; lead: number }>();
  for (const attributes of rows) {
    for (const [name, value] of Object.entries(attributes)) {
      // A spreadsheet's count of days.
      const serial = typeof value === "number" && /(?:\b|_)date(?:\b|_)/i.test(name) ? fromSerial(value) : Number.NaN;
      if (serial) attributes[name] = isoTime(serial, "");
      if (typeof value !== "string") continue;
      const column = columns.get(name) ?? { dates: new Set(), lead: 0 };
      columns.set(name, column);
      if (isDate(name, value)) column.dates.add(value);
      column.lead += column.dates.has(value) ? 1 : -1;
    }
  }
  return [...columns].flatMap(([name, { dates, lead }]) => {
    if (lead <= 0) return [];
    const iso = isoDates(dates, order);
    if (!iso)
      return `The dates in ${quoted(name)} can be read day first or month first. To filter them by range, pass --date-order.`;
    for (const attributes of rows) {
      const date = iso.get(attributes[name] as string);
      if (date) attributes[name] = date;
    }
    return [];
  });
}
