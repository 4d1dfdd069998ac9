import type { VNode } from "preact";
import type { Answer } from "../../../plugin/api/operations.js";
import { CustomerCard } from "../controls/customer.js";
import { IdForm } from "../controls/form.js";
import { ItemListPicker } from "../controls/item-picker.js";
import { useRules } from "../controls/rules.js";
import { RulesCard } from "../controls/rules-card.js";
import { choose } from "../navigation.js";
import { Card, FoldingCard } from "../parts/card.js";
import { ItemList, RecommendedRow } from "../parts/lists.js";
import { usePagedAnswer } from "../parts/pager.js";
import { useChoice, useShop } from "../parts/shop.js";
import { Workbench } from "../parts/workbench.js";

const BASES = {
  user: "Personal, from this customer's history",
  history: "From this visit",
  session: "From this visit",
  cart: "Completes the cart",
};

function Basis({ basis, items }: Answer<"recommend">): VNode | null {
  if (items.length === 0) return null;
  if (basis !== "popular") return <span class="badge better">{BASES[basis]}</span>;
  const anySells = items.some(({ reason }) => reason?.kind === "popular");
  return <span class="badge worse">Not personal: {anySells ? "popular items" : "catalogue order"}</span>;
}

export function Recommendations(): VNode {
  const { choices } = useShop();
  const [cart, viewed] = [choices.getAll("cart"), choices.getAll("viewed")];
  const includeSeen = choices.has("again");
  const visitor = { user: useChoice("user"), session: useChoice("session"), history: viewed, cart };
  const [list, page] = usePagedAnswer("recommend", { ...visitor, includeSeen, ...useRules() }, 10);
  const controls = (
    <>
      <CustomerCard />
      <FoldingCard title="Visit and cart" aside={`${viewed.length} viewed, ${cart.length} in the cart`}>
        <ItemListPicker choice="viewed" label="Add a viewed item" />
        <ItemListPicker choice="cart" label="Add an item to the cart" />
        <IdForm choice="session" label="Id of a live session" />
      </FoldingCard>
      <RulesCard />
    </>
  );
  return (
    <Workbench
      title="Recommendations"
      needs={["catalogue", "reviews"]}
      controls={controls}
      first={list.value?.items[0]?.id}
    >
      <Card title="Recommended" aside={list.value && <Basis {...list.value} />}>
        <label class="hint toggle">
          <input
            type="checkbox"
            checked={includeSeen}
            onChange={() => choose({ again: includeSeen ? undefined : "1" })}
          />
          Include what they already had, as in “Buy again”
        </label>
        <ItemList from={list} page={page} Row={RecommendedRow} empty="No item is left once the rules are applied." />
      </Card>
    </Workbench>
  );
}
