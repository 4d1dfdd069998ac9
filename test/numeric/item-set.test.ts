import fc from "fast-check";
import { expect, test } from "vitest";
import { ItemOrder } from "../../plugin/numeric/item-order.js";
import { ItemSet, nonZeroIndexes } from "../../plugin/numeric/item-set.js";

const runs = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };
const upTo = (count) => [...new Array(count).keys()];
const sizes = fc.integer({ min: 1, max: 300 });

test("sets combine as plain ones do", () => {
  const cases = sizes.chain((count) =>
    fc.tuple(fc.constant(count), fc.subarray(upTo(count)), fc.subarray(upTo(count))),
  );
  const property = fc.property(cases, ([count, a, b]) => {
    const [first, second] = [a, b].map((items) => new ItemSet(count).add(items));
    const where = (passes) => Int32Array.from(upTo(count).filter(passes));
    expect(first.size).toBe(a.length);
    expect(first.copy().invert().items()).toEqual(where((item) => !a.includes(item)));
    expect(first.copy().intersect(second).items()).toEqual(where((item) => a.includes(item) && b.includes(item)));
    expect(first.addBits(second.bits).items()).toEqual(where((item) => a.includes(item) || b.includes(item)));
  });
  fc.assert(property, runs);
});

test("the indexes of the numbers that are not zero are found, however large those are", () => {
  const numbers = fc.array(fc.oneof(fc.constantFrom(0, 256, 65_536), fc.integer()), { maxLength: 300, size: "max" });
  const property = fc.property(numbers, (list) => {
    expect([...nonZeroIndexes(Int32Array.from(list))]).toEqual(upTo(list.length).filter((at) => list[at] !== 0));
  });
  fc.assert(property, runs);
});

test("the first items of a set are those that a walk down the whole order finds", () => {
  const cases = sizes.chain((count) =>
    fc.tuple(fc.shuffledSubarray(upTo(count), { minLength: count }), fc.subarray(upTo(count + 3)), fc.nat(12)),
  );
  const property = fc.property(cases, ([order, items, count]) => {
    const whole = [...order, ...upTo(order.length + 3).slice(-3)];
    const first = new ItemOrder(Int32Array.from(order)).first(new ItemSet(whole.length).add(items), count);
    expect(first).toEqual(whole.filter((item) => items.includes(item)).slice(0, count));
  });
  fc.assert(property, runs);
});
