import type { VNode } from "preact";
import { ItemPicker } from "../controls/item-picker.js";
import { useRules } from "../controls/rules.js";
import { RulesCard } from "../controls/rules-card.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { choose } from "../navigation.js";
import { Card } from "../parts/card.js";
import { ItemRow } from "../parts/item.js";
import { ItemSummary } from "../parts/item-summary.js";
import { ItemList } from "../parts/lists.js";
import { useChoice, useShop } from "../parts/shop.js";
import { Workbench } from "../parts/workbench.js";

const LISTED = 6;

export function Neighbours(): VNode {
  const item = useChoice("of");
  const lead = (
    <div class="toolbar">
      <ItemPicker label="Find an item by name or id" onPick={(id) => choose({ of: id, item: undefined })} />
    </div>
  );
  return (
    <Workbench title="Neighbours" needs={["catalogue", "events"]} lead={lead} controls={<RulesCard />} wide>
      {item ? <Lists item={item} /> : <ListsOfFirstItem />}
    </Workbench>
  );
}

/** Until an item is chosen, the most popular one stands in. */
function ListsOfFirstItem(): VNode {
  return (
    <Loaded from={useAnswer("search", { limit: 1 })}>
      {({ items: [first] }) => (first ? <Lists item={first.id} /> : <Empty>No item is listed.</Empty>)}
    </Loaded>
  );
}

function Lists({ item }: { item: string }): VNode {
  const call = { item, limit: LISTED, ...useRules() };
  return (
    <div class="stack">
      <section class="card" aria-label="Item">
        <ItemSummary id={item} />
      </section>
      <div class="columns wide">
        <Similar item={item} />
        <Card title="Bought together" aside="In one order, or else on one visit">
          <ItemList
            from={useAnswer("together", { ...call, explain: false })}
            Row={ItemRow}
            empty="No item that passes the rules has shared an order with this one."
          />
        </Card>
      </div>
      <div class="columns">
        {useShop().status.current.domains.map(({ name }) => (
          <Similar key={name} item={item} domain={name} />
        ))}
      </div>
    </div>
  );
}

function Similar({ item, domain }: { item: string; domain?: string }): VNode {
  return (
    <Card title={domain ?? "Similar"} aside={domain ? "Similar by this text alone" : "By all text and behaviour"}>
      <ItemList from={useAnswer("similar", { item, domain, limit: LISTED, ...useRules() })} Row={ItemRow} />
    </Card>
  );
}
