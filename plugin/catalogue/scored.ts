import type { ShownItem } from "../view.js";

/** An item's entry in a list. Each shape is spelt out, as spreading a frozen object is slow. */
export function scored({ id, title, attributes }: ShownItem, score: number): ShownItem & { score: number } {
  if (title === undefined) return attributes ? { id, attributes, score } : { id, score };
  return attributes ? { id, title, attributes, score } : { id, title, score };
}
