// From an asker's links to scored candidates.
export { tallies } from "../numeric/minifloat.as";
export * from "./candidates.as";
export * from "./features.as";
export { forward, hidden, rows, scores, weights } from "./network.as";
export * from "./order.as";
