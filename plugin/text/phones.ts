// Finds phone numbers. One quick expression finds the runs of seven digits or more, which few texts have, and
// libphonenumber's numbering plans judge them. The writer's country is unknown, so a number without a country code is
// tried in each of many.

import { createRequire } from "node:module";
import type * as PhoneLibrary from "libphonenumber-js/max";

const DIGIT_RUN = /[+＋(（]{0,2}\p{Nd}(?:[ \u00a0\u202f()（）./\p{Pd}]{0,3}\p{Nd}){6,63}/gu;

const YEAR = String.raw`(?:19|20)\d\d`;
const DATE = String.raw`(?:${YEAR}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]${YEAR})`;
const ROUND = String.raw`[1-9]\d{0,4}0`;
/** What some plan would accept, but is plainly a date, a range, an amount or a list of small numbers. */
const NOT_A_PHONE = new RegExp(
  `^\\(?(?:${[
    String.raw`${DATE}(?:\D{1,3}\d\d?)?`,
    String.raw`${YEAR}(?:\D{1,3}${YEAR}){1,3}`,
    String.raw`${ROUND}(?: ?[\p{Pd}/] ?${ROUND}){1,5}`,
    String.raw`\d{1,3}(?:[ .]?000){2,4}`,
    String.raw`\d{1,9}\.\d{1,3}(?: ?[\p{Pd}/] ?\d{1,9}\.\d{1,3})?`,
    String.raw`(?!(?:\d\d ){3}\d\d$)[1-9]\d?(?:\D{1,3}[1-9]\d?){3,63}`,
  ].join("|")})$`,
  "u",
);
/** Grouped as in North America. This tells by itself, even with no area code or one that is not in use. */
const NORTH_AMERICAN = /^(?:1[ .\p{Pd}]?)?\(?\d{3}(?:\) ?|[ .\p{Pd}])\d{3}[ .\p{Pd}]\d{4}$|^[2-9]\d\d\p{Pd}\d{4}$/u;
/** After these words, seven digits are a phone number in any grouping. */
const ANNOUNCED =
  /(?:\b(?:call|text|ring|t[eé]l|tlf|(?:tele)?phone|t[eé]l[eé](?:phone|fono?)|fax|whatsapp)(?: me| us| number| no)?(?: at| on| is)?|тел|телефон|电话|電話|전화)[.:：= ]{0,3}$/iu;
const NINE_DIGITS = /^(?:\P{Nd}{0,4}\p{Nd}){9}/u;

/** Where national numbers are written with a leading 0, and where they are written without. */
const WITH_ZERO =
  "GB DE FR IT NL BE AT CH SE FI IE HU RO UA TR JP KR CN TW IN ID TH VN PH AU NZ ZA AR BD PK NG EG".split(" ");
const WITHOUT_ZERO = "US CN IN BR MX RU ES IT PT PL CZ GR DK NO SG HK".split(" ");

/** Asking the plans is slow. In a text that needs more tries than this, every further run of digits is masked. */
const MOST_TRIES = 40;

let library: typeof PhoneLibrary | undefined;

/** After how many digits each group but the last ends. */
function breaksOf(number: string): number[] {
  let digits = 0;
  return (number.match(/\d+/g) ?? []).slice(0, -1).map((group) => (digits += group.length));
}

/**
 * People group digits more finely or more coarsely than their country does. Otherwise they move only the end of the
 * area code, as in London's "0207 946 0958".
 */
function isGroupedLike(written: string, usual: string): boolean {
  const [own, theirs] = [breaksOf(written), breaksOf(usual)];
  const missingZero = usual.replace(/\D/g, "").length - written.replace(/\D/g, "").length;
  const shared = own.filter((end) => theirs.includes(end + missingZero));
  return shared.length === Math.min(own.length, theirs.length) || (shared.length > 0 && /^0.*\D\d{4}$/.test(written));
}

function isPhone(written: string, isAnnounced: boolean): boolean {
  library ??= createRequire(import.meta.url)("libphonenumber-js/max") as typeof PhoneLibrary;
  const { isPossiblePhoneNumber, isValidPhoneNumber, parseDigits, parsePhoneNumberFromString } = library;
  // The library reads Latin and Arabic digits. A long number in any others is masked unread.
  const plain = written.normalize("NFKC").replace(/\p{Nd}/gu, (digit) => parseDigits(digit) || "?");
  if (plain.includes("?")) return true;
  const digits = parseDigits(plain);
  if (digits.length > 17 || NOT_A_PHONE.test(plain)) return false;
  if (isAnnounced || NORTH_AMERICAN.test(plain)) return true;
  if (plain.includes("+")) return isPossiblePhoneNumber(`+${digits}`);
  if (digits.startsWith("00")) return isValidPhoneNumber(`+${digits.slice(2)}`);
  if (digits.length < 8) return false;
  const isGrouped = (usual: string): boolean => isGroupedLike(plain, usual);
  const abroad = digits.length > 10 ? parsePhoneNumberFromString(`+${digits}`) : undefined;
  if (abroad?.isValid() && isGrouped(abroad.formatInternational())) return true;
  return (digits.startsWith("0") ? WITH_ZERO : WITHOUT_ZERO).some((country) => {
    const phone = parsePhoneNumberFromString(digits, country as PhoneLibrary.CountryCode);
    return phone?.isValid() && isGrouped(phone.formatNational());
  });
}

/** The text with `label` in place of each phone number. */
export function replacePhones(text: string, label: string): string {
  let tries = 0;
  return text.replace(DIGIT_RUN, (run, offset: number) => {
    const isAnnounced = ANNOUNCED.test(text.slice(Math.max(0, offset - 30), offset));
    // After "=" stands a link's parameter, such as a timestamp.
    if (NOT_A_PHONE.test(run) || (text[offset - 1] === "=" && !isAnnounced)) return run;
    // A number may stand next to others, as in "020 7946 0958 24 hours", so stretches of the run's parts are tried too.
    const parts = run.split(/(?<=[\s/])(?![\s/])/);
    const stretch = (first: number, end: number): string => parts.slice(first, end).join("");
    const numberIn = (first: number, end: number): string => stretch(first, end).replace(/\P{Nd}{1,3}$/u, "");
    const holdsPhone = (first: number, end: number): boolean => {
      const number = numberIn(first, end);
      if (number !== run && !NINE_DIGITS.test(number)) return false;
      return ++tries > MOST_TRIES || isPhone(number, isAnnounced && first === 0);
    };
    let masked = "";
    for (let first = 0; first < parts.length; ) {
      let end = parts.length;
      while (end > first && !holdsPhone(first, end)) end--;
      masked += end > first ? label + stretch(first, end).slice(numberIn(first, end).length) : parts[first];
      first = Math.max(end, first + 1);
    }
    return masked;
  });
}
