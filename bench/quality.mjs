import { mean, ndcgAtTen } from "../dist/indexer/numeric/statistics.js";

/** Scores each contestant's answers on the cases that all of them answered. */
function scored(metric, score, cases, answers) {
  const count = Math.min(...answers.map(({ length }) => length));
  const values = answers.map((given) => mean(cases.slice(0, count).map((asked, place) => score(given[place], asked))));
  const figures = values.map((value) => value.toFixed(4)).join(" against ");
  return { values, text: `${metric} ${figures} (${count.toLocaleString("en")} cases)` };
}

export function mse(cases, ...answers) {
  return scored("MSE", (predicted, { rating }) => (predicted - rating) ** 2, cases, answers);
}

export function ndcg(cases, ...answers) {
  return scored("NDCG@10", (list, { item }) => ndcgAtTen(list, [item]), cases, answers);
}
