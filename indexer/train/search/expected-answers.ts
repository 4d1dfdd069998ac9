import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { ATTRIBUTE_DIMENSIONS, DIMENSIONS, QUANTISATION_STEPS } from "../../../plugin/search/model.js";
import { answerInput } from "../../../plugin/search/query.js";
import { type Dense, type Sparse, SparseBuilder, squaredTimes, transposedTimes } from "../../numeric/matrices.js";
import { commonTerms, type Embedding, packTerms, type TermVectors } from "../domains/embedding.js";
import { eachText, type TextLinks } from "../domains/texts.js";
import { type Requests, termsOfRequest } from "../domains/vocabulary.js";

const WIDTH = DIMENSIONS + ATTRIBUTE_DIMENSIONS;
const RIDGE = 2;
const ITERATIONS = 8;
/** The latest of so many requests are enough to learn from. */
const MAX_REQUESTS = 50_000;

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** The W that minimises ‖inputs × W − targets‖² + λ‖W‖², by conjugate gradients. */
function ridgeRegression(inputs: Sparse, targets: Dense): Dense {
  const residual = transposedTimes(inputs, targets).values;
  const solution = new Float32Array(residual.length);
  const direction = residual.slice();
  const spare = { width: WIDTH, values: new Float32Array(residual.length) };
  let size = dot(residual, residual);
  for (let step = 0; step < ITERATIONS && size > 1e-12; step++) {
    const image = squaredTimes(inputs, { width: WIDTH, values: direction }, spare).values;
    const stride = size / (dot(direction, image) + RIDGE * dot(direction, direction));
    for (let at = 0; at < solution.length; at++) {
      solution[at] += stride * direction[at];
      residual[at] -= stride * (image[at] + RIDGE * direction[at]);
    }
    const carry = dot(residual, residual) / size;
    for (let at = 0; at < solution.length; at++) direction[at] = residual[at] + carry * direction[at];
    size *= carry;
  }
  return { width: WIDTH, values: solution };
}

/** For each request, the mean vector and attribute vector of its answers, less the mean of all requests. */
function targetsOf(answers: Int32Array[], { keys, vectors }: Embedding, attributes: Int8Array): Dense {
  const values = new Float32Array(answers.length * WIDTH);
  answers.forEach((items, request) => {
    for (const item of items) {
      const row = sortedIndexOf(keys, item);
      for (let at = 0; row >= 0 && at < DIMENSIONS; at++) {
        values[request * WIDTH + at] += vectors[row * DIMENSIONS + at] / items.length;
      }
      for (let at = 0; at < ATTRIBUTE_DIMENSIONS; at++) {
        values[request * WIDTH + DIMENSIONS + at] +=
          attributes[item * ATTRIBUTE_DIMENSIONS + at] / QUANTISATION_STEPS / items.length;
      }
    }
  });
  const means = new Float64Array(WIDTH);
  for (let start = 0; start < values.length; start += WIDTH)
    for (let at = 0; at < WIDTH; at++) means[at] += values[start + at] / answers.length;
  for (let start = 0; start < values.length; start += WIDTH)
    for (let at = 0; at < WIDTH; at++) values[start + at] -= means[at];
  return { width: WIDTH, values };
}

/** A linear map from the words of a request to what it is answered with: the bridge from one domain to the others. */
export function learnAnswers(
  { requests, links }: { requests: Requests; links: TextLinks },
  { overall, attributes, weights }: { overall: Embedding; attributes: Int8Array; weights: Float32Array },
): TermVectors {
  const all: { text: number; items: Int32Array }[] = [];
  eachText(links, (text, items) => all.push({ text, items }));
  const training = all.slice(-MAX_REQUESTS);
  const bags = training.map(({ text }) => [...new Set(termsOfRequest(requests, text))]);
  const itemCounts = new Int32Array(weights.length);
  for (const bag of bags) for (const term of bag) itemCounts[term]++;
  const terms = commonTerms(itemCounts.map((count) => (count > 1 ? count : 0)));

  const capacity = bags.reduce((sum, bag) => sum + bag.length, 0);
  const inputs = new SparseBuilder(terms.length, capacity);
  for (const bag of bags) {
    const known = bag.filter((term) => sortedIndexOf(terms, term) >= 0);
    const length = Math.sqrt(known.reduce((sum, term) => sum + answerInput(weights[term]) ** 2, 0));
    for (const term of known) inputs.add(sortedIndexOf(terms, term), answerInput(weights[term]) / length);
    inputs.endRow();
  }
  const answers = training.map(({ items }) => items);
  return packTerms(terms, ridgeRegression(inputs.build(), targetsOf(answers, overall, attributes)));
}
