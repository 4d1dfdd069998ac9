// The rows of links that a reindex works out.
export * from "./links/items";
export { tallies } from "./links/strengths";
export { blends, chosen, met, rowItems, rowStrengths, sums } from "./links/tally";
export * from "./links/trends";
