import type { VNode } from "preact";
import { useRules } from "../controls/rules.js";
import { RulesCard } from "../controls/rules-card.js";
import { counted } from "../format.js";
import { Card, Tabs } from "../parts/card.js";
import { ItemList, RecommendedRow } from "../parts/lists.js";
import { usePagedAnswer } from "../parts/pager.js";
import { useChoice } from "../parts/shop.js";
import { Workbench } from "../parts/workbench.js";

const PERIODS = [1, 7, 30, 90].map((days): [string, string] => [`${days}`, counted(days, "day")]);

export function Trending(): VNode {
  const days = useChoice("days") ?? "7";
  const [list, page] = usePagedAnswer("trending", { days: Number(days), ...useRules() }, 10);
  return (
    <Workbench
      title="Trending"
      needs={["catalogue", "events"]}
      controls={<RulesCard />}
      first={list.value?.items[0]?.id}
    >
      <Card
        title="Selling now"
        aside={<Tabs choice="days" value={days} options={PERIODS} />}
        about="What sold most on the latest days that there is data for, live events included."
      >
        <ItemList from={list} page={page} Row={RecommendedRow} empty="No item passes the rules." />
      </Card>
    </Workbench>
  );
}
