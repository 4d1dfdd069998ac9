import { seededRandom } from "../../indexer/numeric/random.js";
import { DAY_MS } from "../../plugin/rows/time.js";

const TITLES = {
  1: ["terrible quality", "broke at once", "not good at all"],
  2: ["rather poor", "not worth it"],
  3: ["just okay", "average value"],
  4: ["good value", "not bad at all"],
  5: ["excellent quality", "love it", "Five Stars"],
};
const GOODS = {
  tea: ["oolong", "jasmine", "teapot", "steeping", "brew"],
  bike: ["pedal", "saddle", "chain", "gravel", "ride"],
};
export const OPENING = Date.UTC(2024, 0, 1);

/**
 * Two departments, tea and bike, of 15 items each. A user buys from one alone: `tea-fan-0@example.com` from tea.
 * Item 0 of each is bad, items 1 to 4 are mediocre and the rest are good.
 */
export function plantedShop({ fans = 30, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const items = Object.entries(GOODS).flatMap(([department, words]) =>
    Array.from({ length: 15 }, (_, n) => ({
      id: `${department}-${n}`,
      title: `${words[n % 5]} ${department} model${n}`,
      description: `A ${department} product for ${words[(n + 1) % 5]} lovers`,
      category: department,
      brand: ["Acme", "Birch", "Cedar"][n % 3],
      price: 10 + n,
      tags: n % 2 ? ["gift", "new"] : ["gift"],
      cost: 1000 + n,
    })),
  );
  const reviews = [];
  for (const [department, words] of Object.entries(GOODS)) {
    for (let fan = 0; fan < fans; fan++) {
      const bought = new Set();
      while (bought.size < 7) bought.add(Math.floor(random() * 15));
      for (const n of bought) {
        const rating = (n === 0 ? 1 : n < 5 ? 3 : 4) + Math.floor(2 * random());
        reviews.push({
          id: `r${reviews.length}`,
          user: `${department}-fan-${fan}@example.com`,
          item: `${department}-${n}`,
          rating,
          title: pick(TITLES[rating]),
          text: `The ${pick(words)} and the ${pick(words)} are as described, order ${reviews.length}`,
          time: OPENING + (reviews.length % 300) * DAY_MS,
        });
      }
    }
  }
  return { reviews, items };
}

export const idsOf = ({ items }) => items.map(({ id }) => id);
