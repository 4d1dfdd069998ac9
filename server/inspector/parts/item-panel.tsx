import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { QuotedReview } from "../../../plugin/api/explain.js";
import { day, decimal, INTERACTIONS } from "../format.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { adding, choose, linkTo, removing } from "../navigation.js";
import { ItemSummary } from "./item-summary.js";
import { Rating, Stars } from "./rating.js";
import { useChoice, useShop } from "./shop.js";
import { ExpandableText, QuoteBlock } from "./text.js";

/** One item in full. A `floating` panel lies over the page: it takes the focus, and gives it back when it closes. */
export function ItemPanel({ id, floating }: { id: string; floating: boolean }): VNode {
  const { scale } = useShop().status.current;
  const user = useChoice("user");
  const panel = useRef<HTMLElement>(null);
  const close = (): void => choose({ item: undefined });
  useLayoutEffect(() => {
    if (!floating) return;
    const opener = document.activeElement as HTMLElement;
    panel.current?.focus();
    return () => opener.focus({ preventScroll: true });
  }, [floating]);
  return (
    <section
      ref={panel}
      class={floating ? "card item-panel floating" : "card item-panel"}
      aria-label="Chosen item"
      tabIndex={-1}
      onKeyDown={({ key }) => floating && key === "Escape" && close()}
    >
      {floating && (
        <button type="button" class="close" aria-label="Close" onClick={close}>
          ×
        </button>
      )}
      <ItemSummary id={id}>
        <p class="actions">
          <Toggle id={id} choice="cart" labels={["Add to cart", "In the cart"]} />
          <Toggle id={id} choice="viewed" labels={["Add to visit", "In the visit"]} />
          <Toggle id={id} choice="pin" labels={["Pin", "Pinned"]} />
          <a href={linkTo({ of: id, item: undefined }, "neighbours")}>Similar items, and what is bought with it</a>
        </p>
        {user && <OwnHistory user={user} item={id} />}
      </ItemSummary>
      {user && scale && <Prediction user={user} item={id} />}
    </section>
  );
}

/** Puts the item in or out of a choice. The panel stays on it, although the list changes. */
function Toggle({ id, choice, labels }: { id: string; choice: string; labels: [off: string, on: string] }): VNode {
  const isOn = useShop().choices.getAll(choice).includes(id);
  const change = isOn ? removing : adding;
  return (
    <button type="button" aria-pressed={isOn} onClick={() => choose({ ...change(choice, id), item: id })}>
      {labels[Number(isOn)]}
    </button>
  );
}

/** The latest of each thing that the customer did with the item. */
function OwnHistory({ user, item }: { user: string; item: string }): VNode {
  return (
    <Loaded from={useAnswer("history", { user, item, limit: 500 })}>
      {({ items }) => (
        <ul class="own" aria-label="This customer">
          {[...Map.groupBy(items, ({ type }) => type)].map(([type, [{ rating, time }]]) => (
            <li key={type}>
              <b>{rating === undefined ? INTERACTIONS[type] : "They rated"}</b>
              {rating !== undefined && <Rating rating={rating} />}
              {time && <span class="hint">{day(time)}</span>}
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}

function Prediction({ user, item }: { user: string; item: string }): VNode {
  const [scope, setScope] = useState<"item" | "all">("item");
  const nearest = useAnswer("nearestReviews", { user, item, scope, limit: 3 });
  return (
    <>
      <Loaded from={nearest}>
        {({ rating, known, reviews }) => (
          <>
            <div class="prediction">
              <strong>{decimal(rating, 1)}</strong>
              <div>
                <Stars rating={rating} />
                <span class="hint">
                  {known.user && known.item ? `Predicted for ${user}` : "A fallback: no ratings to go by"}
                </span>
              </div>
            </div>
            <NearestReviews reviews={reviews} item={item} />
          </>
        )}
      </Loaded>
      <label class="hint toggle">
        <input type="checkbox" checked={scope === "all"} onChange={() => setScope(scope === "all" ? "item" : "all")} />
        Also draw on reviews of other items
      </label>
    </>
  );
}

function NearestReviews({ reviews, item }: { reviews: QuotedReview[]; item: string }): VNode {
  if (reviews.length === 0) return <Empty>This item has no review to show.</Empty>;
  return (
    <>
      <h3>Reviews nearest to this customer</h3>
      <ol class="reviews" aria-label="Nearest reviews">
        {reviews.map((review) => (
          <li key={review.id}>
            <QuoteBlock>
              {review.title && <b>{review.title}</b>} <ExpandableText text={review.text} />
            </QuoteBlock>
            <footer>
              {review.rating !== undefined && <Rating rating={review.rating} />}
              {review.item !== item && <span class="hint">of {review.item}</span>}
            </footer>
          </li>
        ))}
      </ol>
    </>
  );
}
