// Finds the e-mail addresses and phone numbers in what customers wrote. Every repetition is bounded, so that masking
// takes linear time on any text.

import { replacePhones } from "./phones.js";
import { UNSPACED } from "./tokens.js";

/** Chinese, Japanese, Thai and Korean words touch an address with no space between, so they end it. */
const TOUCHING = String.raw`(?:${UNSPACED.source}|[\p{sc=Hangul}ー])`;
const LETTER = String.raw`(?!${TOUCHING})[\p{L}\p{M}\p{N}]`;
const NAME = `(?<!${LETTER}|[._%+-])(?:${LETTER}|[._%+'-]){1,128}|${TOUCHING}{1,4}`;
const LABEL = `(?:${LETTER}|-){1,63}`;
const EMAIL = new RegExp(String.raw`(?:${NAME})(?:[@＠]|\s?[[(]at[\])]\s?)${LABEL}(?:\.${LABEL}){1,8}`, "giu");
const AT = /[@＠]|[[(]at[\])]/i;

function replaceContacts(text: string, email: string, phone: string): string {
  return replacePhones(AT.test(text) ? text.replace(EMAIL, email) : text, phone);
}

/** The text with a label in place of each e-mail address and phone number. */
export function mask(text: string): string {
  return replaceContacts(text, "[e-mail]", "[phone]");
}

/** The text with a space in place of each. */
export function withoutContacts(text: string): string {
  return replaceContacts(text, " ", " ");
}
