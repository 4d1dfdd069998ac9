import fc from "fast-check";
import { expect, test } from "vitest";
import { Column } from "../../plugin/catalogue/column.js";
import { ColumnBuilder } from "../../plugin/catalogue/column-builder.js";

const ITEMS = 700;
const values = fc.uniqueArray(fc.nat(60), { maxLength: 2 });

test("after any changes, a range finds the items that a look at each finds", () => {
  const first = fc.sample(values, { seed: 1, numRuns: ITEMS - 5 }).map((own) => own.map((value) => 2 * value));
  const builder = new ColumnBuilder();
  for (const [item, own] of first.entries()) builder.add(item, own);
  const stored = builder.build();
  const changes = fc.uniqueArray(fc.tuple(fc.nat(ITEMS - 1), values), { selector: ([item]) => item, maxLength: 4 });
  const steps = fc.array(fc.tuple(changes, fc.nat(130), fc.nat(130)), { maxLength: 12, size: "max" });
  const property = fc.property(steps, (all) => {
    const plain = Array.from({ length: ITEMS }, (_, item) => first[item] ?? []);
    let column = new Column(stored);
    for (const [changed, low, width] of all) {
      column = column.change(changed);
      for (const [item, own] of changed) plain[item] = own;
      const range = column.codesIn([low, low + width]);
      const passing = [...plain.keys()].filter((item) => plain[item].some((at) => at >= low && at <= low + width));
      expect(column.itemsWith([range], ITEMS).items().join()).toBe(passing.join());
      expect(column.holds(range)).toBe(passing.length > 0);
    }
    expect(plain.map((_, item) => column.valuesOf(item)).join(";")).toBe(plain.join(";"));
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) });
});
