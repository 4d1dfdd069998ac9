import { expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";

test("model numbers do not hide which items of a small catalogue are alike", async () => {
  const kinds = ["tent camping poles", "guitar strings chords", "kettle boil tea", "puzzle pieces jigsaw"];
  const items = kinds.flatMap((words, kind) =>
    Array.from({ length: 22 }, (_, n) => ({
      id: `${kind}-${n}`,
      title: `Thing ${30 * kind + n}`,
      description: `${words} w${kind}x${n}`,
    })),
  );
  const reviews = Array.from({ length: 400 }, (_, n) => ({
    user: `u${n % 80}`,
    item: `${n % 4}-${(7 * n) % 19}`,
    rating: 5,
  }));
  const { engine } = await openShop({ reviews, items });
  const list = await engine.recommend({ history: ["2-21"], limit: 5 });
  expect(list.basis).toBe("history");
  expect(idsOf(list).map((id) => id[0])).toEqual(Array(5).fill("2"));
  expect(idsOf(await engine.search({ query: "w2x21" }))[0]).toBe("2-21");
});
