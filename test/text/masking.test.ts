import { getExampleNumber } from "libphonenumber-js/max";
import examples from "libphonenumber-js/mobile/examples";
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
  ["07700 900123, 0207 946 0958, 0171/123 45 67, 8 (912) 345-67-89", "[phone], [phone], [phone], [phone]"],
  ["On 020 7946 0958 24 hours a day", "On [phone] 24 hours a day"],
  ["415-555-0134 415-555-0135", "[phone] [phone]"],
  ["Sími, tel. 611 1234", "Sími, tel. [phone]"],
  ["质量很好请联系zhang@example.com谢谢你", "质量很好请联系[e-mail]谢谢你"],
  ["ユーザーtaro@example.jpまで", "ユーザー[e-mail]まで"],
  ["문의는kim@example.kr으로", "문의는[e-mail]으로"],
  ["有问题找１３８１２３４５６７８谢谢", "有问题找[phone]谢谢"],
  ["९८७६५४३२१०", "[phone]"],
])("contact details are masked in %s", (text, masked) => {
  expect(mask(text)).toBe(masked);
});

test.each([
  "Bought on 2014-03-05, broke on 12/03/2015 10:30",
  "Made 1990-1995, 5 stars @ $19.99",
  "Costs 19.99 - 24.99 and lasts 1 000 000 cycles",
  "Bought it @ example.com",
  "The SM58 with 10-46 strings",
  "A dip at 2000-4000Hz, and it draws 300-1500 mA",
  "Gauges 10-13-17-26-36-46, or 0.011-0.052",
  "Sizes 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48",
  "The JCM900 4100 with firmware 7.2.1.3344",
  "Seen in 2006 2007 2008, and on 4/19/2005 - 4 stars",
  "See example.com/s?qid=1361234567",
])("other numbers stay in %s", (text) => {
  expect(mask(text)).toBe(text);
});

test("the mobile numbers of many countries are masked, with or without their country code", () => {
  for (const country of "US GB DE FR ES IT NL PL PT SE DK NO RU TR CN JP KR IN BR MX AU ZA".split(" ")) {
    const phone = getExampleNumber(country, examples);
    for (const written of [
      phone.formatInternational(),
      phone.formatNational(),
      phone.formatNational().replace(/\D/g, ""),
    ])
      expect(mask(`so ${written}, ok`), country).toBe("so [phone], ok");
  }
});

test("a phone number is masked however many other numbers come before it", () => {
  expect(mask(`${"1234-5678-9, ".repeat(5000)}020 7946 0958`)).toMatch(/, \[phone\]$/);
});
