import type { VNode } from "preact";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { Card, Heading } from "../parts/card.js";
import { ResultRow } from "../parts/item.js";
import { ItemSummary } from "../parts/item-panel.js";
import { ItemPicker } from "../parts/item-picker.js";
import { useSession } from "../parts/session.js";
import { choose } from "../place.js";

export function Neighbours(): VNode {
  const { status, choices } = useSession();
  const item = choices.get("item");
  return (
    <>
      <Heading title="Neighbours">The items nearest to one item, overall and as each domain sees it.</Heading>
      <div class="large">
        <ItemPicker label="Find an item by name or id" onPick={(id) => choose({ item: id })} />
      </div>
      {item ? (
        <div class="stack">
          <section class="card" aria-label="Chosen item">
            <ItemSummary id={item} />
          </section>
          <div class="columns">
            <Nearest item={item} />
            {status.current.domains.map(({ name }) => (
              <Nearest key={name} item={item} domain={name} />
            ))}
          </div>
        </div>
      ) : (
        <Empty>Choose an item to see its neighbours.</Empty>
      )}
    </>
  );
}

function Nearest({ item, domain }: { item: string; domain?: string }): VNode {
  return (
    <Card title={domain ?? "Overall"} class={domain ? "" : "lead"}>
      <Loaded from={useAnswer("similar", { item, domain })}>
        {({ items, note }) =>
          items.length === 0 ? (
            <Empty>{note ?? "This item has no neighbours here."}</Empty>
          ) : (
            <ol class="hits">
              {items.map((neighbour) => (
                <ResultRow key={neighbour.id} item={neighbour} />
              ))}
            </ol>
          )
        }
      </Loaded>
    </Card>
  );
}
