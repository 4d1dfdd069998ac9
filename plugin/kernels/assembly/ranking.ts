// From an asker's links to scored candidates.
export { tallies } from "./links/strengths";
export * from "./ranking/candidates";
export * from "./ranking/network";
export * from "./ranking/order";
export * from "./ranking/signals";
