import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ask, hasStatus, type Item } from "../api.js";
import { nameOf } from "../format.js";
import { useAnswer } from "../loading.js";
import { adding, choose } from "../navigation.js";
import { Facts } from "../parts/item.js";
import { useShop } from "../parts/shop.js";
import { Combobox, type Option } from "./combobox.js";
import { Chip } from "./form.js";

/** The item with this id, listed or not, and the best matches of a search. */
async function findItems(text: string): Promise<Option[]> {
  const orNone = (error: unknown): Item[] => {
    if (hasStatus(error, 404)) return [];
    throw error;
  };
  const [exact, { items }] = await Promise.all([
    ask("item", { item: text }).then((item): Item[] => [item], orNone),
    ask("search", { query: text, limit: 6, explain: false }),
  ]);
  return [...exact, ...items.filter(({ id }) => id !== exact[0]?.id)].map((item) => ({
    value: item.id,
    shown: (
      <>
        {nameOf(item)} <Facts item={item} />
      </>
    ),
  }));
}

export function ItemPicker({ label, onPick }: { label: string; onPick(id: string): void }): VNode {
  const [text, setText] = useState("");
  function pick(id: string): void {
    setText("");
    onPick(id);
  }
  return <Combobox label={label} text={text} onText={setText} find={findItems} onPick={pick} />;
}

/** The items that a choice holds, such as the cart, and a box that adds one. */
export function ItemListPicker({ choice, label }: { choice: string; label: string }): VNode {
  return (
    <div>
      <ItemPicker label={label} onPick={(id) => choose(adding(choice, id))} />
      <div class="chips">
        {useShop()
          .choices.getAll(choice)
          .map((id) => (
            <ItemChip key={id} choice={choice} id={id} />
          ))}
      </div>
    </div>
  );
}

function ItemChip({ choice, id }: { choice: string; id: string }): VNode {
  return <Chip choice={choice} value={id} label={nameOf(useAnswer("item", { item: id }).value ?? { id })} />;
}
