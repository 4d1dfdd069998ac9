import { createRequire } from "node:module";
import type * as Chrono from "chrono-node";
import { RevectorError } from "../common/errors.js";
import { isBlank, quoted } from "./values.js";

export const DAY_MS = 86_400_000;

export type DateOrder = "day-first" | "month-first";

/** What a date such as 01/02/2024 means in each order: NaN where it is no date. */
type AmbiguousDate = Record<DateOrder, number>;

const NUMBER = /^-?\d+(?:\.\d+)?$/;
/** The commonest forms, whose numbers stand in fixed places. */
const ISO_UTC = /^[12]\d{3}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3,9})?(?:Z| UTC)?$/;
/** On days that every month has, `Date.parse` reads this rightly as it stands. */
const ISO_OFFSET = /^[12]\d{3}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?[+-]\d\d:\d\d$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)(.*)$/;
const AMAZON_DATE = /^(\d\d) (\d\d?), (\d{4})$/;
const CLOCK = /^(?:[T ,]+(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: [AP]M)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/;
const LANGUAGES = ["en", "de", "fr", "es", "pt", "nl", "ja", "ru", "uk"] as const;

let chrono: typeof Chrono | undefined;

function fromWords(text: string): number {
  chrono ??= createRequire(import.meta.url)("chrono-node") as typeof Chrono;
  for (const language of LANGUAGES) {
    const date = chrono[language].strict.parse(text)[0]?.start;
    if (!date?.isCertain("year") || !date.isCertain("month") || !date.isCertain("day")) continue;
    const part = (name: Chrono.Component): number => (date.isCertain(name) ? Number(date.get(name)) : 0);
    const minutes = 60 * part("hour") + part("minute") - part("timezoneOffset");
    return Date.UTC(part("year"), part("month") - 1, part("day"), 0, minutes, part("second"), part("millisecond"));
  }
  return Number.NaN;
}

/** `Date.parse` is many times quicker than chrono, but it rolls 30 February over and assumes the local zone. */
function fromParts(year: number, month: number, day: number, rest: string): number {
  const midnight = Date.UTC(year, month - 1, day);
  const isPastMonth = day > 28 && midnight >= Date.UTC(year, month);
  if (year < 1000 || month < 1 || month > 12 || day < 1 || isPastMonth) return Number.NaN;
  if (!rest) return midnight;
  const clock = CLOCK.exec(rest);
  return clock
    ? Date.parse(`${year}/${month}/${day} ${clock[1]} ${clock[2] ?? "Z"}`)
    : fromWords(`${new Date(midnight).toISOString().slice(0, 10)}${rest}`);
}

function digitsAt(text: string, start: number, count: number): number {
  let number = 0;
  for (let at = start; at < start + count; at++) number = 10 * number + text.charCodeAt(at) - 48;
  return number;
}

function fromIsoUtc(text: string): number {
  const midnight = fromParts(digitsAt(text, 0, 4), digitsAt(text, 5, 2), digitsAt(text, 8, 2), "");
  const seconds = 3600 * digitsAt(text, 11, 2) + 60 * digitsAt(text, 14, 2) + digitsAt(text, 17, 2);
  return midnight + 1000 * seconds + (text[19] === "." ? digitsAt(text, 20, 3) : 0);
}

/** A count of seconds, or of milli-, micro- or nanoseconds, told apart by size: 1e11 seconds is the year 5138. */
export function fromEpoch(count: number): number {
  const size = Math.abs(count);
  if (!(size < 1e20)) return Number.NaN;
  return Math.round(size < 1e11 ? count * 1e3 : size < 1e14 ? count : size < 1e17 ? count / 1e3 : count / 1e6);
}

/** The number 20240131 as that day, or NaN. */
export function fromDigits(digits: number): number {
  if (!Number.isInteger(digits) || digits < 1900e4 || digits > 2100e4) return Number.NaN;
  return fromParts(Math.floor(digits / 1e4), Math.floor(digits / 100) % 100, digits % 100, "");
}

/** Parses a time as far as the value alone allows. The caller resolves a bare number, or a date in unknown order. */
export function readTime(value: unknown): number | AmbiguousDate | { count: number } | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "number" || typeof value === "bigint") return { count: Number(value) };
  if (value instanceof Date) return value.getTime();
  if (typeof value !== "string" || value.length > 100) return Number.NaN;
  if (ISO_UTC.test(value)) return fromIsoUtc(value);
  if (ISO_OFFSET.test(value)) return Date.parse(value);
  const text = value.normalize("NFKC").trim();
  if (NUMBER.test(text)) return { count: Number(text) };
  if (isBlank(text) || text.startsWith("0000-00-00")) return undefined;
  const yearFirst = YEAR_FIRST.exec(text.replace(AMAZON_DATE, "$3-$1-$2"));
  if (yearFirst) return fromParts(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]), yearFirst[4]);
  const yearLast = YEAR_LAST.exec(text);
  if (!yearLast) return fromWords(text);
  const [first, second, written] = yearLast.slice(1, 4).map(Number);
  const year = written >= 100 ? written : written + (written < 70 ? 2000 : 1900);
  if (first === second) return fromParts(year, first, second, yearLast[4]);
  return {
    "day-first": fromParts(year, second, first, yearLast[4]),
    "month-first": fromParts(year, first, second, yearLast[4]),
  };
}

/** A time in ISO form: the day alone, where it was written without a clock. */
export function isoTime(time: number, written: string): string {
  return new Date(time).toISOString().slice(0, written.includes(":") ? undefined : 10);
}

export function notATime(value: unknown): string {
  return `${quoted(value)} is not a time. Use ISO 8601, such as 2024-01-31T09:30:00Z, or seconds since 1970`;
}

/** Milliseconds since 1970, or undefined for an empty value. A time without a zone is UTC. */
export function parseTime(value: unknown): number | undefined {
  const read = readTime(value);
  if (read === undefined) return undefined;
  const candidates =
    typeof read === "number"
      ? [read]
      : "count" in read
        ? [fromDigits(read.count) || fromEpoch(read.count)]
        : Object.values(read);
  const times = candidates.filter(Number.isFinite);
  if (times.length === 1) return times[0];
  throw new RevectorError(
    "invalid",
    times.length ? `${quoted(value)} can be read day first or month first. Write it as YYYY-MM-DD` : notATime(value),
  );
}

/** `parseTime` for a field of a call, which its error names. */
export function timeOfField(value: unknown, field: string): number | undefined {
  try {
    return parseTime(value);
  } catch (error) {
    throw error instanceof RevectorError ? new RevectorError("invalid", `${field}: ${error.message}`) : error;
  }
}
