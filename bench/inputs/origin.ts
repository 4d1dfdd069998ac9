import { generateShop, type Shop } from "#built/index.js";

const BODY_BYTES = 500;
const EVENTS_PER_REVIEW = 8.5;
export const MOST_HIDDEN = 5_000;

/** How many of a shop's reviews are hidden, to score quality on. */
export function hiddenAmong(reviews: number): number {
  return Math.min(MOST_HIDDEN, Math.ceil(reviews / 20));
}

function shopWith(reviews: number, seed: number, items?: number): Shop {
  return generateShop({ seed, items, reviews: reviews + hiddenAmong(reviews), bodyBytes: BODY_BYTES });
}

/** The kinds of generated shop, each by its size. */
export const SHOPS = {
  /** This many reviews, with a catalogue and requests. */
  reviews: (size, seed) => ({ ...shopWith(size, seed), events: undefined }),
  /** About this many events, and nothing else. */
  events: (size, seed) => ({ events: shopWith(Math.ceil(size / EVENTS_PER_REVIEW), seed).events }),
  /** This many reviews, with a catalogue, requests and events. */
  whole: (size, seed) => shopWith(size, seed),
  /** This many items, with a tenth as many reviews, and their requests and events. */
  items: (size, seed) => shopWith(Math.ceil(size / 10), seed, size),
} satisfies Record<string, (size: number, seed: number) => Partial<Shop>>;

export interface Generated {
  kind: keyof typeof SHOPS;
  size: number;
}

export const FILE_KINDS = ["reviews", "items", "documents", "events"] as const;

/** The paths of a user's own files. `queries` holds lines of `{text, gains: {id: gain}}`. */
export type Files = Partial<Record<(typeof FILE_KINDS)[number] | "queries", string>>;

export type Origin = Generated | { files: Files };
