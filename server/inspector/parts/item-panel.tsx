import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { QuotedReview } from "../../../plugin/api/explain.js";
import type { Answer } from "../../../plugin/api/operations.js";
import { decimal, nameOf } from "../format.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { linkTo } from "../place.js";
import { Facts, Tile } from "./item.js";
import { Quote, Rating, Stars } from "./rating.js";
import { useSession } from "./session.js";

export type Recommended = Answer<"recommend">["items"][number];

export function ItemSummary({ id }: { id: string }): VNode {
  return (
    <Loaded from={useAnswer("item", { item: id })}>
      {(item) => (
        <>
          <div class="item-summary">
            <Tile item={item} />
            <div>
              <h2>{nameOf(item)}</h2>
              <Facts item={item} />
            </div>
          </div>
          {!item.listed && <p class="hint">This item is not listed: it is hidden, or not in the catalogue.</p>}
          {item.description && <p class="description">{item.description}</p>}
        </>
      )}
    </Loaded>
  );
}

/** `recommended` is the item's entry in the list, which is all that is predicted for a cart. */
export function ItemPanel({ id, user, recommended }: { id: string; user?: string; recommended?: Recommended }): VNode {
  const { status, choices } = useSession();
  const cart = [...new Set([...choices.getAll("cart"), id])];
  const review = recommended?.reason?.review;
  return (
    <section class="card item-panel" aria-label="Chosen item" id="chosen-item" tabIndex={-1}>
      <ItemSummary id={id} />
      <p class="actions">
        <a href={linkTo({ cart, item: undefined })}>Add to cart</a>
        <a href={linkTo({ item: id }, "neighbours")}>Neighbours</a>
      </p>
      {user && status.current.scale && <UserDraft user={user} item={id} />}
      {!user && recommended?.rating !== undefined && (
        <>
          <Prediction rating={recommended.rating} note="Pick a user for a draft of their review" />
          {review && <Draft reviews={[review]} item={id} />}
        </>
      )}
    </section>
  );
}

function UserDraft({ user, item }: { user: string; item: string }): VNode {
  const [scope, setScope] = useState<"item" | "all">("item");
  return (
    <Loaded from={useAnswer("nearestReviews", { user, item, scope, limit: 4 })}>
      {({ rating, known, reviews }) => (
        <>
          <Prediction
            rating={rating}
            note={known.user && known.item ? `for ${user}` : "A fallback: no reviews to go by"}
          />
          <Draft reviews={reviews} item={item} />
          <label class="hint toggle">
            <input
              type="checkbox"
              checked={scope === "all"}
              onChange={() => setScope(scope === "all" ? "item" : "all")}
            />
            Also draw on reviews of other items
          </label>
        </>
      )}
    </Loaded>
  );
}

function Prediction({ rating, note }: { rating: number; note: string }): VNode {
  return (
    <div class="prediction">
      <strong>{decimal(rating, 1)}</strong>
      <div>
        <Stars rating={rating} />
        <span class="hint">Predicted rating · {note}</span>
      </div>
    </div>
  );
}

function Draft({ reviews, item }: { reviews: QuotedReview[]; item: string }): VNode {
  if (reviews.length === 0) return <Empty>This item has no review to draft from.</Empty>;
  return (
    <>
      <h3>Nearest reviews, as a draft</h3>
      <ol class="drafts" aria-label="Nearest reviews">
        {reviews.map((review) => (
          <li key={review.id}>
            <Quote review={review} />
            <footer>
              {review.rating !== undefined && <Rating rating={review.rating} />}
              <span class="hint">
                {review.item !== item && `of ${review.item} · `}distance {review.distance.toPrecision(2)}
              </span>
            </footer>
          </li>
        ))}
      </ol>
      <label class="hint toggle whole">
        <input type="checkbox" />
        Show them in full
      </label>
    </>
  );
}
