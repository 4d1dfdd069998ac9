import MiniSearch, { type SearchOptions } from "minisearch";
import { readCases } from "../inputs/cases.js";
import { completions } from "../measure/quality.js";
import { at, timeCalls } from "../measure/timing.js";
import { FACET_VALUES, MOST_JUDGED, type PeerResult, readItems } from "./peer.js";

/** Only the last word is a prefix, and short words match exactly: both find more of what is meant, and sooner. */
const OPTIONS: SearchOptions = {
  boost: { title: 2 },
  prefix: (word, index, words) => index === words.length - 1 && word.length > 1,
  fuzzy: (word) => word.length > 3 && 0.2,
};

export default async function minisearch(job: {
  folder: string;
  seconds: number;
  feature: "facets" | "suggest";
}): Promise<PeerResult> {
  const cases = readCases(job.folder);
  const index = new MiniSearch({ fields: ["title", "description"], storeFields: ["title", ...cases.facets] });
  index.addAll(readItems(job.folder));

  /** MiniSearch has no facets, but returns every match to count. */
  function search(text: string): { ids: string[]; facets: [unknown, number][][] } {
    const matches = index.search(text, OPTIONS);
    const facets = cases.facets.map((name) => {
      const counts = new Map<unknown, number>();
      for (const match of matches) counts.set(match[name], (counts.get(match[name]) ?? 0) + 1);
      return [...counts].sort((a, b) => b[1] - a[1]).slice(0, FACET_VALUES);
    });
    return { ids: matches.slice(0, 10).map(({ id }) => id), facets };
  }

  function suggest(text: string): { ids: string[] } {
    const suggestions = index.autoSuggest(text, OPTIONS).slice(0, 10);
    return {
      ids: completions(
        text,
        suggestions.map(({ suggestion }) => suggestion),
      ),
    };
  }

  const [answer, queries] = job.feature === "facets" ? [search, cases.queries] : [suggest, cases.prefixes];
  // Queries differ a hundredfold in cost, so a slow peer is timed on all that are judged.
  const judged = queries.slice(0, MOST_JUDGED);
  await timeCalls((turn) => answer(at(queries, MOST_JUDGED + turn).text), { seconds: job.seconds, warmUp: 0 });
  const startedAt = performance.now();
  const lists = judged.map(({ text }) => answer(text).ids);
  return { rate: (1000 * judged.length) / (performance.now() - startedAt), lists };
}
