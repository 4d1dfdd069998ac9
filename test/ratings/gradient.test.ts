import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { Descent } from "../../indexer/train/ratings/transrev/descent.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 12);
const STEP = 2e-4;

// A repeated word, a review without words, a guest, and users and items with one review or several.
const REVIEWS = [
  { user: 0, item: 0, rating: 1.2, words: [0, 1, 1] },
  { user: 0, item: 1, rating: -0.7, words: [2] },
  { user: 1, item: 0, rating: 0.3, words: [] },
  { user: -1, item: 2, rating: -1.5, words: [0, 2, 3] },
];
const EXAMPLES = {
  users: 2,
  items: 3,
  words: 4,
  user: Int32Array.from(REVIEWS, ({ user }) => user),
  item: Int32Array.from(REVIEWS, ({ item }) => item),
  rating: Float32Array.from(REVIEWS, ({ rating }) => rating),
  starts: Uint32Array.of(0, 3, 4, 4, 7),
  tokens: Uint16Array.from(REVIEWS.flatMap(({ words }) => words)),
};

/** Θ as [array, index] pairs into the kernel's memory. */
function parametersOf(descent, dimensions) {
  const vector = (of, index) => Array.from({ length: dimensions }, (_, at) => [of, index * descent.stride + at]);
  const { nodes, biases, words, w, h0, b0 } = descent.parameters;
  const node = (index) => [...vector(nodes, index), [biases, index]];
  return {
    users: [0, 1].map((user) => node(descent.userNode(user))),
    items: [0, 1, 2].map((item) => node(descent.itemNode(item))),
    words: [0, 1, 2, 3].map((word) => vector(words, word)),
    shared: [vector(w, 0), vector(h0, 0)],
    b0: [[[b0, 0]]],
  };
}

/** Half the paper's loss, in doubles and with the true sigmoid. A user or item is e followed by b. */
function loss({ users, items, words, shared: [w, h0], b0: [[b0]] }, { dimensions, lambda, mu, userMu, itemMu }) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const norm = (vectors) => sum(vectors.flat().map((value) => value ** 2));
  const fits = REVIEWS.map((review) => {
    const [user, item] = [users[review.user] ?? Array(dimensions + 1).fill(0), items[review.item]];
    const h = h0.map((start, at) => start + sum(review.words.map((word) => words[word][at] / review.words.length)));
    const g =
      sum(h.map((value, at) => w[at] * (1 / (1 + Math.exp(-value)) - 0.5))) + user[dimensions] + item[dimensions] + b0;
    return (g - review.rating) ** 2 + lambda * norm(h.map((value, at) => user[at] + value - item[at]));
  });
  return (sum(fits) + mu * norm([...words, w, h0]) + userMu * norm(users) + itemMu * norm(items)) / 2;
}

test("an epoch of the kernel moves every parameter down the gradient that finite differences give", () => {
  const weight = fc.double({ min: 0.1, max: 2, noNaN: true });
  const objectives = fc.record({
    dimensions: fc.integer({ min: 1, max: 40 }),
    lambda: weight,
    mu: weight,
    userMu: weight,
    itemMu: weight,
  });
  const check = (objective, seed) => {
    const random = seededRandom(seed);
    const descent = new Descent(EXAMPLES, Int32Array.of(0, 1, 2, 3), objective, random);
    const indexes = Object.entries(parametersOf(descent, objective.dimensions));
    const read = () =>
      Object.fromEntries(
        indexes.map(([name, vectors]) => [name, vectors.map((vector) => vector.map(([of, at]) => of[at]))]),
      );
    for (const [of, at] of indexes.flatMap(([, vectors]) => vectors.flat())) of[at] = 2 * random() - 1;
    const before = read();
    descent.epoch({ node: STEP, word: STEP, shared: STEP });
    const after = read();
    for (const [name, vectors] of Object.entries(before)) {
      for (const [row, vector] of vectors.entries()) {
        for (const [at, value] of vector.entries()) {
          const [above, below] = [1e-5, -1e-5].map((nudge) => {
            vector[at] = value + nudge;
            return loss(before, objective);
          });
          vector[at] = value;
          const slope = (above - below) / 2e-5;
          expect(Math.abs((value - after[name][row][at]) / STEP - slope)).toBeLessThan(0.015 + 0.003 * Math.abs(slope));
        }
      }
    }
    const { words, nodes, biases } = descent.parameters;
    const padding = words.subarray(objective.dimensions, descent.stride);
    expect([...padding, ...descent.vector(nodes, 0), biases[0]].every((value) => value === 0)).toBe(true);
  };
  fc.assert(fc.property(objectives, fc.nat(), check), { seed: 1, numRuns: RUNS });
});
