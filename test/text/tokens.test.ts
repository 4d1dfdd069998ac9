import fc from "fast-check";
import { expect, test } from "vitest";
import { TextColumnBuilder } from "../../indexer/corpus/text-column.js";
import { WordEncoder } from "../../indexer/corpus/word-encoder.js";
import { tokenize, wordSpans } from "../../plugin/text/tokens.js";

const numRuns = Number(process.env.PROPERTY_RUNS ?? 200);

test.each([
  ["Don't, don’t, don´t 'quote'", ["don't", "don't", "don't", "quote"]],
  ["Très bien, tre\u0300s BIEN", ["très", "bien", "très", "bien"]],
  ["ＡＢＣ-123 Lego™", ["abc", "123", "lego"]],
  ["质量很好", ["质量", "很好"]],
  ["สินค้าดีมาก", ["สินค้า", "ดี", "มาก"]],
  ["बहुत अच्छा", ["बहुत", "अच्छा"]],
  ["C++, F# and 1+1 in #2", ["c++", "f#", "and", "1", "1", "in", "2"]],
  ["!? 👍", []],
])("%s is split into its words", (text, words) => {
  expect(tokenize(text)).toEqual(words);
  expect(wordSpans(text).map(({ word }) => word)).toEqual(words);
});

test("a word's offsets are those of the text as it was written", () => {
  const text = "ﬁne™ Cafe\u0301… ＡＢＣ 质量很好 👍 don´t";
  const written = wordSpans(text).map(({ start, end }) => text.slice(start, end));
  expect(written).toEqual(["ﬁne", "Cafe\u0301", "ＡＢＣ", "质量", "很好", "don´t"]);
});

test("a column is encoded into the same words that each of its texts gives", () => {
  const piece = fc.oneof(
    fc.constantFrom(" ", "'", "’", ".", "++", "#", "Σ", "A", "a", "é", "质量", "ﷺ"),
    fc.string({ unit: "binary" }),
  );
  const texts = fc.array(fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join("")));
  fc.assert(
    fc.property(texts, fc.constantFrom(3, Number.POSITIVE_INFINITY), (all, maxWords) => {
      const column = new TextColumnBuilder();
      for (const text of all) column.push(text);
      const [built, encoder] = [column.build(), new WordEncoder()];
      const decoded = all.map((_, row) => Array.from(encoder.encode(built, row, maxWords), (n) => encoder.words[n]));
      expect(decoded).toEqual(all.map((text) => tokenize(text).slice(0, maxWords)));
    }),
    { seed: 1, numRuns },
  );
});

test("a large vocabulary keeps every word apart", () => {
  const all = Array.from({ length: 50_000 }, (_, number) => `w${number.toString(36)}`);
  const column = new TextColumnBuilder();
  column.push([...all, ...all].join(" "));
  const encoder = new WordEncoder();
  const tokens = encoder.encode(column.build(), 0);
  expect(encoder.words).toEqual(all);
  expect(tokens.every((number, index) => number === index % all.length)).toBe(true);
});
