// Read by both TypeScript and AssemblyScript, so it holds nothing but numbers.

/** The strengths of a link from item a to item b. Each becomes ranking features under its name. */
export enum Channel {
  /** A fixed mix of the others, which picks the candidates. */
  blend,
  /** One user reviewed both on one day. */
  sameDay,
  /** One user reviewed b on a later or an earlier day than a. The closer, the stronger. */
  after,
  before,
  /** One user reviewed both. */
  ever,
  /** b is often reviewed with an item that is often reviewed with a. */
  secondHop,
  /** Their texts are alike. */
  text,
  /** b is often reviewed with an item whose text is like a's. */
  textHop,
}
export const CHANNELS = 8;
/** No row of links is longer. */
export const MOST_LINKS = 80;
/** How many of an item's strongest co-reviews a hop follows. */
export const HOP_WIDTH = 20;

/** The width of the network's hidden layer. Unit 0 is linear. */
export const UNITS = 16;
