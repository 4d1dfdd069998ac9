import type { VNode } from "preact";
import { hasStatus } from "../api.js";
import { counted, day, INTERACTIONS, nameOf } from "../format.js";
import { Empty, Loaded } from "../loading.js";
import { linkTo } from "../navigation.js";
import { FoldingCard } from "../parts/card.js";
import { Pager, usePagedAnswer } from "../parts/pager.js";
import { Stars } from "../parts/rating.js";
import { useChoice } from "../parts/shop.js";
import { IdForm } from "./form.js";
import { KeyForm } from "./key-form.js";

const ROWS = 6;

/** `brief` is for a page where the customer matters less: it leaves out their history. */
export function CustomerCard({ brief }: { brief?: boolean }): VNode {
  const user = useChoice("user");
  return (
    <FoldingCard title="Customer" aside={user ?? "Nobody"} folded={brief && !user}>
      <IdForm choice="user" label="Customer id" />
      {user && !brief && <History user={user} />}
      {user ? <a href={linkTo({ user: undefined, item: undefined })}>Choose another</a> : <Customers />}
    </FoldingCard>
  );
}

function Customers(): VNode {
  const [list, page] = usePagedAnswer("users", {}, ROWS);
  if (hasStatus(list.error, 403)) {
    return list.error.message.includes("none is set") ? (
      <p class="hint">Type an id. Only a server with a write key lists its customers, and this one has none.</p>
    ) : (
      <>
        <p class="hint">Type an id, or list the customers with the write key.</p>
        <KeyForm label="Write key" unlocks="users" />
      </>
    );
  }
  return (
    <div>
      <Pager page={page} noun="customers" rows={list.value?.users} />
      <Loaded from={list}>
        {({ users }) =>
          users.length === 0 ? (
            <Empty>No review or order names a customer.</Empty>
          ) : (
            <ul class="rows" aria-label="Customers">
              {users.slice(0, ROWS).map(({ id, reviews, events }) => (
                <li key={id}>
                  <a href={linkTo({ user: id, item: undefined })}>{id}</a>
                  <span class="hint">
                    {[reviews && counted(reviews, "review"), events && counted(events, "event")]
                      .filter(Boolean)
                      .join(", ")}
                  </span>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  );
}

function History({ user }: { user: string }): VNode {
  const [list, page] = usePagedAnswer("history", { user }, ROWS);
  return (
    <div>
      <Pager page={page} noun="history" rows={list.value?.items} total={list.value?.total} />
      <Loaded from={list}>
        {({ total, items }) =>
          total === 0 ? (
            <Empty>No review, order or view has this customer's id.</Empty>
          ) : (
            <ul class="rows" aria-label="History">
              {items.slice(0, ROWS).map((item, index) => (
                <li key={index}>
                  <a href={linkTo({ item: item.id })}>{nameOf(item)}</a>
                  <span class="hint">
                    {item.rating === undefined ? (
                      <b class={item.type}>{INTERACTIONS[item.type]}</b>
                    ) : (
                      <Stars rating={item.rating} />
                    )}
                    {item.time && <time dateTime={item.time}>{day(item.time)}</time>}
                  </span>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  );
}
