import type { Result } from "../api/answers.js";
import { inSlices } from "../slices.js";
import type { View } from "../view.js";
import type { Consultation } from "./consult.js";
import type { Evidence } from "./evidence.js";
import { CHANNELS, STRENGTHS } from "./model.js";

/** How many items are rated and explained before other requests get a turn. */
const SLICE = 50;
const MOST_REASONS = 3;
/** A history item that adds less than this share of what the strongest adds is not worth naming. */
const LEAST_SHARE = 0.2;

export interface Ranked {
  items: number[];
  scores: number[];
}

type Listed = Result<"recommend">["items"][number];

/** The liked items of the history that lead to this one, the strongest first. */
function causesOf({ anchors, links }: Evidence, item: number): number[] {
  const causes: { item: number; share: number }[] = [];
  anchors.forEach((anchor, place) => {
    const row = links[place];
    const link = row && !anchor.disliked ? row.items.indexOf(item) : -1;
    if (row && link >= 0)
      causes.push({ item: anchor.item, share: anchor.pull * STRENGTHS[row.strengths[link * CHANNELS]] });
  });
  causes.sort((a, b) => b.share - a.share);
  return causes
    .filter(({ share }, place) => place < MOST_REASONS && share >= LEAST_SHARE * causes[0].share)
    .map((cause) => cause.item);
}

async function presentSlice(
  view: View,
  { profile, evidence, rate }: Consultation,
  ranked: Ranked,
  explain: boolean,
): Promise<Listed[]> {
  const { items, scores } = ranked;
  const ratings = rate && items.map((item) => rate(item));
  const causes = explain ? items.map((item) => causesOf(evidence, item)) : [];
  const named = [...new Set(causes.flat())];
  const [shown, reviews] = await Promise.all([
    view.catalogue.show([...items, ...named]),
    explain && ratings ? view.quote(profile, items, ratings) : undefined,
  ]);
  const nameOf = (item: number): { id: string; title?: string } => {
    const { id, title } = shown[items.length + named.indexOf(item)];
    return title === undefined ? { id } : { id, title };
  };
  return items.map((_, place) => {
    const listed: Listed = { ...shown[place], score: scores[place] };
    if (ratings) listed.rating = ratings[place];
    if (explain) listed.reason = { items: causes[place].map(nameOf) };
    if (listed.reason && reviews?.[place]) listed.reason.review = reviews[place];
    return listed;
  });
}

/** Ranked items as an answer shows them. */
export function present(
  view: View,
  consultation: Consultation,
  { items, scores }: Ranked,
  explain: boolean,
): Promise<Listed[]> {
  return inSlices(items.length, SLICE, (start, end) =>
    presentSlice(view, consultation, { items: items.slice(start, end), scores: scores.slice(start, end) }, explain),
  );
}
