import type { VNode } from "preact";
import { nameOf } from "../format.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { Card } from "../parts/card.js";
import { CartCard, UserCard } from "../parts/customer.js";
import { Filters, filterOf } from "../parts/filters.js";
import { Facts, Tile } from "../parts/item.js";
import { ItemPanel, type Recommended } from "../parts/item-panel.js";
import { Quote, Rating } from "../parts/rating.js";
import { useSession } from "../parts/session.js";
import { linkTo } from "../place.js";

const BASES = {
  user: "Personal, from this user's reviews",
  history: "Personal, from the cart",
  cart: "Completes the cart",
  session: "From this visit",
  popular: "Not personal: popular items",
};

export function Recommendations(): VNode {
  const { choices } = useSession();
  const user = choices.get("user") || undefined;
  const cart = choices.getAll("cart");
  const list = useAnswer("recommend", {
    user,
    history: cart.length > 0 ? cart : undefined,
    filter: filterOf(choices.getAll("where")),
  });
  const items = list.value?.items ?? [];
  const chosen = choices.get("item") || items[0]?.id;
  return (
    <div class="workbench">
      <h1 class="unseen">Recommendations</h1>
      <div class="stack">
        <UserCard user={user} />
        <CartCard cart={cart} />
        <Filters items={items} />
      </div>
      <Card
        title="Top ten"
        aside={list.value && <span class={`badge ${list.value.basis}`}>{BASES[list.value.basis]}</span>}
      >
        <Loaded from={list}>
          {() =>
            items.length === 0 ? (
              <Empty>No unseen item passes the filters.</Empty>
            ) : (
              <ol class="recommended">
                {items.map((item) => (
                  <Recommendation key={item.id} item={item} chosen={item.id === chosen} />
                ))}
              </ol>
            )
          }
        </Loaded>
      </Card>
      {chosen && <ItemPanel id={chosen} user={user} recommended={items.find(({ id }) => id === chosen)} />}
    </div>
  );
}

function Recommendation({ item, chosen }: { item: Recommended; chosen: boolean }): VNode {
  const { items: causes = [], review } = item.reason ?? {};
  return (
    <li aria-current={chosen}>
      <Tile item={item} />
      <div>
        <header>
          <a href={linkTo({ item: item.id })} onClick={() => document.getElementById("chosen-item")?.focus()}>
            {nameOf(item)}
          </a>
          <Facts item={item} />
          {item.rating !== undefined && <Rating rating={item.rating} />}
        </header>
        {review && <Quote review={review} />}
        {causes.length > 0 && (
          <p class="because">
            Because of
            {causes.slice(0, 2).map((cause) => (
              <span key={cause.id}>{nameOf(cause)}</span>
            ))}
          </p>
        )}
      </div>
    </li>
  );
}
