import { seededRandom } from "../../indexer/numeric/random.js";

/** Each domain has words of its own for an aisle. */
export const AISLES = {
  greens: {
    review: ["bitter", "crunchy", "wilted", "salad"],
    description: ["leaf", "iron", "chlorophyll", "stalk"],
    request: ["healthy", "diet", "lunch", "rabbit"],
  },
  sweets: {
    review: ["sticky", "sugary", "melted", "wrapper"],
    description: ["cocoa", "glucose", "vanilla", "butter"],
    request: ["treat", "birthday", "craving", "halloween"],
  },
  spices: {
    review: ["fiery", "pungent", "sneezed", "curry"],
    description: ["ground", "seed", "bark", "dried"],
    request: ["kick", "marinade", "bland", "barbecue"],
  },
};
const FILLER = ["the", "a", "really", "and", "it", "was", "very", "with"];
export const PER_AISLE = 12;

/** Three aisles. `greens-3` is called `nickgreens3` in requests alone, and `markgreens3` in its reviews. */
export function pantry({ requestsEach = 4, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const draw = (words, count) => Array.from({ length: count }, () => words[Math.floor(random() * words.length)]);
  const [items, documents] = [[], []];
  for (const [aisle, words] of Object.entries(AISLES)) {
    for (let n = 0; n < PER_AISLE; n++) {
      const id = `${aisle}-${n}`;
      const text = (domain, ...own) => `${[...draw(FILLER, 4), ...draw(words[domain], 3), ...own].join(" ")}.`;
      items.push({
        id,
        title: `Pantry no${items.length}`,
        description: text("description"),
        category: aisle,
        price: n,
      });
      for (let k = 0; k < 3; k++)
        documents.push({ domain: "review", items: [id], text: text("review", `mark${aisle}${n}`) });
      for (let k = 0; k < requestsEach; k++) {
        documents.push({ domain: "request", items: [id], text: text("request", `nick${aisle}${n}`, "confidential") });
      }
    }
  }
  return { items, documents };
}

export const aislesOf = ({ items }) => [...new Set(items.map(({ id }) => id.split("-")[0]))];
