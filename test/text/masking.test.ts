import { expect, test } from "vitest";
import { mask } from "../../plugin/text/masking.js";

test.each([
  ["Write to jo.o'neil+shop@mail.example.co.uk.", "Write to [e-mail]."],
  ["écrivez à zoé@exemple.fr", "écrivez à [e-mail]"],
  ["zoe\u0301@exemple.fr, अजय.शर्मा@example.in", "[e-mail], [e-mail]"],
  ["jo [at] example.com or jo(at)example.com", "[e-mail] or [e-mail]"],
  ["Call (415) 555-0134 today", "Call [phone] today"],
  ["Call +44 20 7946 0958.", "Call [phone]."],
  ["tel:4155550134", "tel:[phone]"],
  ["06.39.98.12.34 or 555-0134", "[phone] or [phone]"],
])("contact details are masked in %s", (text, masked) => {
  expect(mask(text)).toBe(masked);
});

test.each([
  "Bought on 2014-03-05, broke on 12/03/2015 10:30",
  "Made 1990-1995, 5 stars @ $19.99",
  "Costs 19.99 - 24.99 and lasts 1 000 000 cycles",
  "Bought it @ example.com",
  "The SM58 with 10-46 strings",
])("other numbers stay in %s", (text) => {
  expect(mask(text)).toBe(text);
});
