import type { VNode } from "preact";
import type { Answer, Input } from "../../../plugin/api/operations.js";
import { LIMITS } from "../../../plugin/common/limits.js";
import { ask } from "../api.js";
import { Combobox, type Option } from "../controls/combobox.js";
import { CustomerCard } from "../controls/customer.js";
import { FacetsCard } from "../controls/facets.js";
import { submitChoice, useDraft } from "../controls/form.js";
import { useRules } from "../controls/rules.js";
import { RulesCard } from "../controls/rules-card.js";
import { useAnswer } from "../loading.js";
import { choose } from "../navigation.js";
import { Card, Tabs } from "../parts/card.js";
import { isBrowsable } from "../parts/item.js";
import { HitRow, ItemList } from "../parts/lists.js";
import { usePagedAnswer } from "../parts/pager.js";
import { useChoice, useShop } from "../parts/shop.js";
import { Workbench } from "../parts/workbench.js";

const VIEWS: [string, string][] = [
  ["", "Results"],
  ["domains", "By domain"],
];

export function Search(): VNode {
  const { status, attributes } = useShop();
  const [query, view = ""] = [useChoice("query"), useChoice("view")];
  const shown = attributes.filter(isBrowsable).map(({ name }) => name);
  const call = { query, user: useChoice("user"), sort: useChoice("sort"), ...useRules() };
  const [list, page] = usePagedAnswer("search", { ...call, facets: shown.slice(0, LIMITS.facets), facetLimit: 5 }, 10);
  const compared = view && query ? status.current.domains : [];
  const lead = (
    <div class="toolbar">
      <SearchBox />
      <Tabs choice="view" value={view} options={VIEWS} />
    </div>
  );
  const controls = (
    <>
      <CustomerCard brief />
      <RulesCard />
      {shown.length > 0 && <FacetsCard facets={list.value?.facets} />}
    </>
  );
  return (
    <Workbench
      title="Search"
      needs={["catalogue"]}
      lead={lead}
      controls={controls}
      wide={compared.length > 0}
      first={list.value?.items[0]?.id}
    >
      <div class="columns tight">
        <Card
          title="Results"
          aside={shown.length > 0 && <SortMenu attributes={shown} />}
          about={query ? undefined : "Without a query, every item is listed."}
        >
          {list.value && <Understood {...list.value.understood} />}
          <ItemList from={list} page={page} Row={HitRow} />
        </Card>
        {compared.map(({ name }) => (
          <DomainResults key={name} domain={name} call={call} />
        ))}
      </div>
    </Workbench>
  );
}

function SearchBox(): VNode {
  const [text, setText] = useDraft("query");
  const { filter } = useRules();
  async function suggest(query: string): Promise<Option[]> {
    const { suggestions } = await ask("suggest", { query, filter, limit: 6 });
    return suggestions.map(({ text }) => ({ value: text, shown: text }));
  }
  function search(query: string): void {
    setText(query);
    submitChoice("query", query);
  }
  return (
    <Combobox
      label="Search as a customer would"
      action="Search"
      text={text}
      onText={setText}
      find={suggest}
      onPick={search}
    />
  );
}

function SortMenu({ attributes }: { attributes: string[] }): VNode {
  return (
    <select
      aria-label="Sort"
      value={useChoice("sort") ?? ""}
      onChange={(event) => choose({ sort: event.currentTarget.value })}
    >
      <option value="">Best match</option>
      {attributes.flatMap((name) =>
        ["asc", "desc"].map((order) => (
          <option key={`${name}:${order}`} value={`${name}:${order}`}>
            {name}, {order}ending
          </option>
        )),
      )}
    </select>
  );
}

function Understood({ corrected, ignored }: Answer<"search">["understood"]): VNode | null {
  const remarks = [
    ...corrected.map(({ from, to }) => `Read “${from}” as “${to}”.`),
    ...(ignored.length > 0 ? [`Not in the shop's text: ${ignored.join(", ")}.`] : []),
  ];
  return remarks.length > 0 ? <p class="note">{remarks.join(" ")}</p> : null;
}

function DomainResults({ domain, call }: { domain: string; call: Input<"search"> }): VNode {
  return (
    <Card title={domain} aside="This text alone">
      <ItemList from={useAnswer("search", { ...call, domain })} Row={HitRow} />
    </Card>
  );
}
