import type { Scale } from "../generation/manifest.js";
import type { History } from "../users/profile.js";
import { DAY_MS, type Links } from "./model.js";

/** How many items of a history are followed: the latest that the model knows. */
const MOST_ANCHORS = 32;
/** In how many ways the items of a history are weighted. */
export const WEIGHTINGS = 4;

/** An item of the history, whose links are followed. */
export interface Anchor {
  item: number;
  disliked: boolean;
  /** Its weight in picking candidates and reasons. */
  pull: number;
  /** Its weight in each of the `WEIGHTINGS`. */
  weights: number[];
}

/** What ranking takes from a history. */
export interface Outline {
  anchors: Anchor[];
  /** The day of the latest entry, today at most. */
  day: number;
  /** Days from then until today. */
  idleDays: number;
  length: number;
  /** How many entries are of that day. */
  visit: number;
}

/** An outline with the rows that it names. */
export interface Evidence extends Outline {
  links: (Links | undefined)[];
  trend: Links | undefined;
}

export function midScale(scale: Scale | undefined): number {
  return scale ? (scale.min + scale.max) / 2 : Number.NEGATIVE_INFINITY;
}

/** Entries without a time at the end of a history are of today; those before a dated one are long past. */
export function outline(
  { items, ratings, times }: History,
  model: { itemCount: number; today: number; middle: number },
): Outline {
  const { itemCount, today, middle } = model;
  const { length } = items;
  const lastTime = length ? times[length - 1] : Number.NaN;
  const latest = Number.isNaN(lastTime) ? today : Math.floor(lastTime / DAY_MS);
  const anchors: Anchor[] = [];
  let visit = 0;
  let age = 0;
  for (let place = length - 1; place >= 0 && anchors.length < MOST_ANCHORS; place--) {
    if (!Number.isNaN(times[place])) age = Math.max(0, latest - Math.floor(times[place] / DAY_MS));
    else if (!Number.isNaN(lastTime)) age += 365;
    if (age === 0) visit++;
    if (items[place] < 0 || items[place] >= itemCount) continue;
    const disliked = ratings[place] < middle;
    const liking = disliked ? 0.5 : 1;
    const inOrder = liking * 0.6 ** anchors.length;
    const inTime = liking / (1 + age / 30);
    const ever = liking / (1 + anchors.length / 16);
    const pull = 0.4 * inOrder + 0.4 * inTime + 0.2 * ever;
    anchors.push({ item: items[place], disliked, pull, weights: [inOrder, inTime, age === 0 ? liking : 0, ever] });
  }
  const day = Math.min(today, latest);
  return { anchors, day, idleDays: today - day, length, visit };
}
