import type { VNode } from "preact";
import { ApiError } from "../api.js";
import { counted, day, nameOf } from "../format.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { choose, linkTo } from "../place.js";
import { Card } from "./card.js";
import { Form, RemoveButton, Suggestions } from "./form.js";
import { ItemPicker } from "./item-picker.js";
import { KeyForm } from "./key-form.js";
import { Stars } from "./rating.js";
import { useSession } from "./session.js";

export function UserCard({ user }: { user?: string }): VNode {
  const { enterKey } = useSession();
  const users = useAnswer("users", { limit: 200 });
  const forbidden = users.error instanceof ApiError && users.error.status === 403;
  return (
    <Card title="User" aside={user && <a href={linkTo({ user: undefined, item: undefined })}>Choose another</a>}>
      <Form onSend={(field) => choose({ user: field("user") || undefined, item: undefined })}>
        <input key={user} name="user" list="users" defaultValue={user} aria-label="User id" placeholder="User id" />
        <button type="submit">Show</button>
        <Suggestions id="users" values={users.value?.users.map(({ id }) => id) ?? []} />
      </Form>
      {user && <History user={user} />}
      {!user && forbidden && (
        <>
          <p class="hint">Listing users needs the write key.</p>
          <KeyForm label="Write key" onKey={enterKey} />
        </>
      )}
      {!user && !forbidden && <Loaded from={users}>{(answer) => <UserList users={answer.users} />}</Loaded>}
    </Card>
  );
}

function UserList({ users }: { users: { id: string; reviews: number }[] }): VNode {
  if (users.length === 0) return <Empty>No review names a user.</Empty>;
  return (
    <ul class="rows" aria-label="Users">
      {users.map(({ id, reviews }) => (
        <li key={id}>
          <a href={linkTo({ user: id, item: undefined })}>{id}</a>
          <span class="hint">{counted(reviews, "review")}</span>
        </li>
      ))}
    </ul>
  );
}

function History({ user }: { user: string }): VNode {
  return (
    <Loaded from={useAnswer("history", { user, limit: 100 })}>
      {({ total, items }) =>
        total === 0 ? (
          <Empty>This user has no reviews.</Empty>
        ) : (
          <>
            <h3>{counted(total, "review")}, newest first</h3>
            <ul class="rows" aria-label="History">
              {items.map((item) => (
                <li key={item.id}>
                  <a
                    href={linkTo({ item: item.id })}
                    title={item.time ? `${nameOf(item)}, ${day(item.time)}` : nameOf(item)}
                  >
                    {nameOf(item)}
                  </a>
                  {item.rating === undefined ? <span class="hint">{item.type}</span> : <Stars rating={item.rating} />}
                </li>
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}

export function CartCard({ cart }: { cart: string[] }): VNode {
  const setCart = (items: string[]): void => choose({ cart: [...new Set(items)], item: undefined });
  return (
    <Card title="Cart">
      <ItemPicker label="Add an item by name or id" onPick={(id) => setCart([...cart, id])} />
      <ul class="chips">
        {cart.map((id) => (
          <CartItem key={id} id={id} onRemove={() => setCart(cart.filter((other) => other !== id))} />
        ))}
      </ul>
    </Card>
  );
}

function CartItem({ id, onRemove }: { id: string; onRemove(): void }): VNode {
  const name = nameOf(useAnswer("item", { item: id }).value ?? { id });
  return (
    <li>
      {name}
      <RemoveButton what={name} onClick={onRemove} />
    </li>
  );
}
