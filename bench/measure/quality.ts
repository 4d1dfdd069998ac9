import { mean } from "#built/indexer/numeric/statistics.js";

/** How relevant each item is. One that is not named counts as wrong. */
export type Gains = Record<string, number>;

/** A contestant's answers to the judged cases, or to the first of them. */
export interface Answers {
  lists?: string[][];
  ratings?: number[];
}

export interface Judged {
  gains?: Gains;
  rating?: number;
}

export interface Quality {
  /** Whether the first contestant beats the second. */
  isBetter: boolean;
  text: string;
}

export function isJudged({ gains, rating }: Judged): boolean {
  return (gains ?? rating) !== undefined;
}

function ndcgAtTen(list: string[], { gains = {} }: Judged): number {
  const discounted = (values: number[]): number =>
    values.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);
  const found = list.map((id) => (Object.hasOwn(gains, id) ? gains[id] : 0));
  return discounted(found) / discounted(Object.values(gains).sort((a, b) => b - a));
}

/** Scores each contestant on the cases that all of them answered, if there are any. */
export function qualityOf(judged: Judged[], ...contestants: Answers[]): Quality | undefined {
  const scores = contestants.map(
    ({ lists = [], ratings }) =>
      ratings?.map((rating, index) => (rating - Number(judged[index].rating)) ** 2) ??
      lists.map((list, index) => ndcgAtTen(list, judged[index])),
  );
  const count = Math.min(...scores.map(({ length }) => length));
  if (count === 0) return undefined;
  const values = scores.map((each) => mean(each.slice(0, count)));
  const isError = contestants[0].ratings !== undefined;
  const figures = values.map((value) => value.toFixed(4)).join(" against ");
  return {
    isBetter: isError ? values[0] < values[1] : values[0] > values[1],
    text: `${isError ? "MSE" : "NDCG@10"} ${figures} (${count.toLocaleString("en")} cases)`,
  };
}

/** Suggestions are judged as a list of the words in them that complete the last word typed. */
export function completions(typed: string, suggestions: string[]): string[] {
  const start = typed.slice(typed.lastIndexOf(" ") + 1);
  const words = suggestions.flatMap((suggestion) => suggestion.toLowerCase().split(/[^\p{L}\p{N}]+/u));
  return [...new Set(words.filter((word) => word.startsWith(start)))];
}
