import type { VNode } from "preact";
import { useShop } from "./shop.js";

/** What a generation goes without for each kind of input, and the flag of `revector reindex` that adds it. */
const GAPS = {
  catalogue: ["No catalogue", "items are bare ids, with no titles and nothing to filter by", "--items"],
  reviews: ["No reviews", "there are no ratings, quotes or highlights", "--reviews"],
  events: ["No orders or views", "carts, visits and trends can only be guessed from reviews", "--events"],
  documents: ["No customer requests", "search has none of your customers' own wording to learn from", "--documents"],
};
export type Gap = keyof typeof GAPS;

/** A line for each of these kinds of input that the generation lacks. */
export function Gaps({ among = Object.keys(GAPS) as Gap[] }: { among?: Gap[] }): VNode | null {
  const { counts } = useShop().status.current;
  const missing = among.filter((kind) => !counts[kind]).map((kind) => GAPS[kind]);
  if (missing.length === 0) return null;
  return (
    <ul class="gaps" aria-label="Missing data">
      {missing.map(([title, effect, flag]) => (
        <li key={flag}>
          <b>{title}:</b> {effect}. Reindex with <code>{flag}</code>.
        </li>
      ))}
    </ul>
  );
}
