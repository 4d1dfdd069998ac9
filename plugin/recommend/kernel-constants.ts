// Read by both TypeScript and AssemblyScript, so it holds nothing but numbers.

/** The strengths of a link from item a to item b. Each becomes ranking features under its name. */
export enum Channel {
  /** A fixed mix of the others, which picks the candidates. */
  blend,
  /** Both are in one visit. */
  sameVisit,
  /** b comes after or before a in one history. The closer, the stronger. */
  after,
  before,
  /** Both are in one history. */
  ever,
  /** b is carted or bought along with a or after it. Only in a shop that also has other kinds of rows. */
  bought,
  /** b often goes with an item that often goes with a. */
  secondHop,
  /** b comes directly after a, or stands near it among the lines of an order. */
  next,
  /** Both are near each other in one history, in the last weeks or in the last days. */
  lastWeeks,
  lastDays,
  /** Both are in one order. */
  sameOrder,
  /** The weight of a in a regression of b on the rest of an order. */
  orderRegression,
  /** Their texts are alike in meaning, or their titles and attributes share rare words. */
  text,
  title,
  /** b often goes with an item that reads like a. */
  textHop,
  /** b reads like an item that often goes with a. */
  hopText,
}
export const CHANNELS = 16;
/** No row of links is longer. */
export const MOST_LINKS = 96;
/** How many of an item's strongest links a hop follows. */
export const HOP_WIDTH = 40;
/** How many neighbours by text an item has, of each kind. */
export const TEXT_WIDTH = 20;

/** How many bestsellers compete for the pool. */
export const BESTSELLERS = 24;
/** How many of the days of an item's rows are kept. A multiple of four. */
export const SAMPLED_DAYS = 24;

/** The width of the network's hidden layer, which network.as.ts spells out. Unit 0 is linear. */
export const UNITS = 32;
/** The network's inputs are served as whole numbers, with this many bits after the point. */
export const INPUT_BITS = 10;
