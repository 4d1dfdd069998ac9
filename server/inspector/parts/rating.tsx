import type { VNode } from "preact";
import { decimal } from "../format.js";
import { useShop } from "./shop.js";

/** Any scale is drawn as one to five stars; the number stays on the shop's own scale. */
export function Stars({ rating }: { rating: number }): VNode {
  const { min, max } = useShop().status.current.scale ?? { min: 1, max: 5 };
  const stars = 1 + (4 * (rating - min)) / (max - min);
  return (
    <span class="stars" role="img" aria-label={`${decimal(rating, 1)} on a scale of ${min} to ${max}`}>
      <span style={{ width: `${20 * stars}%` }} />
    </span>
  );
}

export function Rating({ rating }: { rating: number }): VNode {
  return (
    <span class="rating">
      <Stars rating={rating} />
      <b aria-hidden="true">{decimal(rating, 1)}</b>
    </span>
  );
}
