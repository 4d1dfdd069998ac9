// Both compilers read the files of this folder, so they hold nothing but numbers.

/** How many strengths a link has. The first blends the others, and picks the candidates. */
export const CHANNELS = 8;
/** No row of links is longer. */
export const MOST_LINKS = 80;
/** How many of an item's strongest co-reviews a hop follows. */
export const HOP_WIDTH = 20;

export const ITEM_STATISTICS = 8;
/** How many of the days on which an item was reviewed are kept. */
export const SAMPLED_DAYS = 24;
/** An item's traits, then an even sample of its review days, oldest first and padded with infinity. */
export const ITEM_FEATURES = ITEM_STATISTICS + SAMPLED_DAYS;

/** How many items of a history are followed: the latest that the model knows. */
export const MOST_SEEDS = 32;
/** In how many ways the items of a history are weighted. */
export const WEIGHTINGS = 4;
/** A row of links that is followed is described by its length, its pull and its weightings, as floats. */
export const SOURCE = 2 + WEIGHTINGS;

// A candidate's row of signals. The network takes those before ASKER as log₂(1 + x).
//
//   LINKED    each channel of the links from the history, under each weighting of the history
//   TRENDING  each channel of the trend on the asker's latest day
//   OWN       the item's traits
//   LATELY    its reviews up to the asker's latest day: in about ten days, two months and ever, and its age then
//   ASKER     who is asking, what kind of item they review, how far this one is from that, and a constant 1
export const LINKED = 0;
export const TRENDING = LINKED + WEIGHTINGS * CHANNELS;
export const OWN = TRENDING + CHANNELS;
export const LATELY = OWN + ITEM_STATISTICS;
export const ASKER = LATELY + 4;
export const RANKING_FEATURES = ASKER + 8;

/** The width of the network's hidden layer. Unit 0 is linear. */
export const UNITS = 16;
/** `UNITS` weights for each signal, then the weight of each unit in the score. */
export const WEIGHTS = (RANKING_FEATURES + 1) * UNITS;
/** The most rows that the network takes at once. */
export const MOST_ROWS = 128;
