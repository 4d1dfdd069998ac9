import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError, ask, type Item } from "../api.js";
import { nameOf } from "../format.js";
import { Empty, Loaded, useLoading } from "../loading.js";
import { Form } from "./form.js";

/** The item with this id, if there is one, and the best matches of a search. */
async function findItems(text: string): Promise<Item[]> {
  const orNone = (error: unknown): Item[] => {
    if (error instanceof ApiError && [404, 409].includes(error.status)) return [];
    throw error;
  };
  const [exact, hits] = await Promise.all([
    ask("item", { item: text }).then((item): Item[] => [item], orNone),
    ask("search", { query: text, limit: 6, explain: false }).then(({ items }) => items, orNone),
  ]);
  return [...exact, ...hits.filter((hit) => hit.id !== text)];
}

export function ItemPicker({ label, onPick }: { label: string; onPick(id: string): void }): VNode {
  const [text, setText] = useState("");
  function pick(id: string): void {
    setText("");
    onPick(id);
  }
  return (
    <div>
      <Form onSend={(field) => setText(field("item"))}>
        <input name="item" type="search" aria-label={label} placeholder={label} />
        <button type="submit">Find</button>
      </Form>
      {text && <Matches text={text} onPick={pick} />}
    </div>
  );
}

function Matches({ text, onPick }: { text: string; onPick(id: string): void }): VNode {
  return (
    <Loaded from={useLoading(text, () => findItems(text))}>
      {(items) =>
        items.length === 0 ? (
          <Empty>No item has this id or these words.</Empty>
        ) : (
          <ul class="matches" aria-label="Matches">
            {items.map((item) => (
              <li key={item.id}>
                <button type="button" onClick={() => onPick(item.id)}>
                  {nameOf(item)}
                </button>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
