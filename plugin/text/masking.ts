// Every repetition is bounded or anchored, so that masking takes linear time on any text.
const EMAIL =
  /(?<![\p{L}\p{M}\p{N}._%+-])[\p{L}\p{M}\p{N}._%+'-]{1,128}(?:[@＠]|\s?[[(]at[\])]\s?)[\p{L}\p{M}\p{N}-]{1,63}(?:\.[\p{L}\p{M}\p{N}-]{1,63}){1,8}/giu;
const AT = /[@＠]|[[(]at[\])]/i;
const DIGIT_RUN = /[+(]{0,2}\p{Nd}(?:[ \u00a0\u202f()./\p{Pd}]{0,3}\p{Nd}){6,}/gu;

const YEAR = String.raw`(?:19|20)\d\d`;
const DATE = String.raw`(?:${YEAR}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]${YEAR})`;
/** Long runs of digits that are plainly something else: a date with its hour, a span of years, an amount. */
const NOT_A_PHONE = new RegExp(
  String.raw`^\(?(?:${DATE}(?: \d\d?)?|${YEAR} ?[\p{Pd}/] ?${YEAR}|\d{1,3}(?:[ .]000)+|\d+\.\d\d ?[\p{Pd}/] ?\d+\.\d\d)$`,
  "u",
);

/** When in doubt, a run of seven digits is a phone number. */
function replaceContacts(text: string, email: string, phone: string): string {
  const withoutEmails = AT.test(text) ? text.replace(EMAIL, email) : text;
  return withoutEmails.replace(DIGIT_RUN, (run) => (NOT_A_PHONE.test(run) ? run : phone));
}

/** The text with a label in place of each e-mail address and phone number. */
export function mask(text: string): string {
  return replaceContacts(text, "[e-mail]", "[phone]");
}

/** The text with a space in place of each. */
export function withoutContacts(text: string): string {
  return replaceContacts(text, " ", " ");
}
