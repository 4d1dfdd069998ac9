import fc from "fast-check";
import { expect, test } from "vitest";
import { PassageReader } from "../../plugin/explain/reader.js";
import { excerptsOf, quotedText, sentencesOf, shownText } from "../../plugin/explain/sentences.js";

const none = new Int32Array();
const reader = new PassageReader(
  { language: "en", terms: none, stems: none, idf: new Float32Array(), polarity: new Float32Array() },
  { min: 1, max: 5 },
);

function passages(text, more = {}) {
  const review = { title: "", text, rating: 5, ...more };
  return reader.passagesOf(review).map(({ start, end }) => quotedText(review).slice(start, end));
}

test.each([
  ["It fits.The lid is tight. so is the base", ["It fits.", "The lid is tight.", "so is the base"]],
  ["It weighs 2.5 lbs. vs. 3 for the old one! Really!!", ["It weighs 2.5 lbs. vs. 3 for the old one!", "Really!!"]],
  ["Hmm... it grew on me\nFive stars", ["Hmm... it grew on me", "Five stars"]],
  ["音质很好。电池耐用！", ["音质很好。", "电池耐用！"]],
])("%j is cut into its sentences", (text, sentences) => {
  expect(sentencesOf(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

test.each([
  ["says nothing", "Great!!!! Love it, really love it so much."],
  ["complains", "The hinge on the lid broke within a week."],
  ["negates praise", "The handle is not comfortable for large hands."],
  ["negates anything", "They didn't have any money loaded on them."],
  ["has a reservation", "The kettle boils quickly but the lid rattles."],
  ["finds something too much", "The cord is too short for my kitchen."],
  ["is about delivery", "The kettle arrived in a sturdy box on Monday."],
  ["is about a seller", "The seller gave me a great discount on this kettle."],
  ["leans on what came before", "Also the spout pours well into small cups."],
  ["is lukewarm", "The finish on this kettle is just ok."],
  ["only tells of the buyer", "I bought this kettle for the office kitchen."],
  ["is about a passing offer", "A great kettle at 20% off in the spring."],
  ["is hearsay", "I was told this is a great kettle for green tea."],
  ["has lost its line ends", "Great kettle good qualityI like the steel handle"],
  ["is cut off", "A great way to boil water for tea without any"],
  ["negates with no word after", "The kettle is great, the lid not so much."],
  ["adds to what came before", "The steel lid on the kettle is great too."],
  ["is what the reviewer was after", "I was looking for a sturdy kettle for camping."],
  ["has two blemishes", "great steel kettle... boils water in a minute"],
  ["wishes for more", "It would have been nice to have a steel lid."],
  ["asks", "Who would want a better kettle than this steel one?"],
  ["trails off", "A great kettle for anyone who likes to ..."],
  ["holds a contact", "Great kettle, write to jo@example.com for photos."],
  ["is too long", `The kettle is great ${"and very shiny ".repeat(20)}indeed.`],
])("a five-star sentence that %s is no passage", (_, text) => {
  expect(passages(text)).toEqual([]);
});

test("the praise of a mixed review is kept, and never runs into its complaint", () => {
  const [praise, more] = ["The kettle boils a litre in two minutes.", "I have had no problems with the steel lid."];
  expect(passages(`${praise} Sadly the handle is flimsy. ${more}`)).toEqual([praise, more]);
});

test("a displeased or unquoted review has no passage, and one without a rating is judged by its words", () => {
  const text = "The kettle looks great on the kitchen counter.";
  expect(passages(text, { rating: 3 })).toEqual([]);
  expect(passages(text, { unquoted: true })).toEqual([]);
  // A stored review has null for NaN.
  for (const rating of [undefined, null]) expect(passages(text, { rating })).toEqual([text]);
  expect(passages(`${text} Useless, broken, a waste of money.`, { rating: Number.NaN })).toEqual([]);
});

test("two sentences with no space between them are never one passage", () => {
  const [first, second] = ["The kettle boils a litre in two minutes.", "The steel lid is great for filling."];
  expect(passages(first + second)).toEqual([first, second]);
  expect(passages(`${first} ${second}`)).toContain(`${first} ${second}`);
});

test("a title is a passage of its own if it praises", () => {
  expect(passages("Yes", { title: "Great steel kettle for a small kitchen" })).toHaveLength(1);
  expect(passages("Yes", { title: "Acme Steel Kettle Model Two Litre Black" })).toEqual([]);
});

test("entities are decoded and markup is dropped", () => {
  expect(passages("The &#34;keep warm&#34; button works well for tea &amp; coffee.<br />")).toEqual([
    'The "keep warm" button works well for tea & coffee.',
  ]);
});

test("a word far into a run-on description is still found", () => {
  const text = excerptsOf(`${"steel, glass, ".repeat(30)}bamboo, cork`, 280).at(-1);
  expect(text).toMatch(/^….*bamboo, cork$/);
});

test("whatever the text, what is shown of it is bounded and well formed", () => {
  const piece = fc.constantFrom("great kettle lid ", "The steel ", ". ", "!", "\n", "&amp;", "😀", "é", "1", "(", "。");
  const repeated = fc.tuple(piece, fc.constantFrom(1, 1, 1, 40, 6000)).map(([text, times]) => text.repeat(times));
  const property = fc.property(fc.array(repeated, { maxLength: 12 }), (pieces) => {
    const text = pieces.join("");
    expect(shownText(text).length).toBeLessThanOrEqual(5_000);
    for (const quote of [...passages(text), ...excerptsOf(text, 280)]) {
      expect(quote.length).toBeLessThanOrEqual(280);
      expect(quote.isWellFormed()).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) });
});
