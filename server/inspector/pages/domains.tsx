import type { VNode } from "preact";
import type { Answer } from "../../../plugin/api/operations.js";
import { count, counted, decimal } from "../format.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { Bar, Card, DataTable, Heading } from "../parts/card.js";
import { useSession } from "../parts/session.js";

type Comparison = Answer<"domains">;

export function Domains(): VNode {
  return (
    <>
      <Heading title="Domains">Each kind of text places the items in its own space. How far do they agree?</Heading>
      <Loaded from={useAnswer("domains", {})}>
        {({ domains, agreement, retrieval }) => (
          <div class="stack">
            <Agreement pairs={agreement} />
            <div class="columns wide">
              <Coverage domains={domains} />
              <Retrieval methods={retrieval} />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}

function Agreement({ pairs }: { pairs: Comparison["agreement"] }): VNode {
  const overlaps = (pair: (typeof pairs)[number]): number[] => [
    pair.same,
    pair.different,
    pair.differentWithinA,
    pair.differentWithinB,
  ];
  const most = Math.max(...pairs.flatMap(overlaps));
  return (
    <Card title="Agreement" aside="How many of their ten nearest items two lists share, on average">
      {pairs.length === 0 ? (
        <Empty>A comparison needs two domains that share enough items.</Empty>
      ) : (
        <DataTable
          head={["Domains", "Shared items", "Same item", "Different items", "Different, in the first", "In the second"]}
          rows={pairs.map((pair) => [
            `${pair.a} and ${pair.b}`,
            count(pair.items),
            ...overlaps(pair).map((overlap, place) => (
              <Bar key={place} share={overlap / most} muted={place > 0}>
                {decimal(overlap, 2)}
              </Bar>
            )),
          ])}
        />
      )}
    </Card>
  );
}

function Coverage({ domains }: { domains: Comparison["domains"] }): VNode {
  const { counts } = useSession().status.current;
  return (
    <Card title="Coverage" aside={`of ${counted(counts.items, "item")}`}>
      {domains.length === 0 ? (
        <Empty>The input has no text.</Empty>
      ) : (
        <DataTable
          head={["Domain", "Documents", "Items"]}
          rows={domains.map(({ name, documents, items }) => [
            name,
            count(documents),
            <Bar key={name} share={items / counts.items}>
              {count(items)}
            </Bar>,
          ])}
        />
      )}
    </Card>
  );
}

function Retrieval({ methods }: { methods: Comparison["retrieval"] }): VNode {
  const best = Math.max(...methods.map(({ ndcg }) => ndcg));
  return (
    <Card title="Retrieval" aside="of held-out requests">
      {methods.length === 0 ? (
        <Empty>There are too few requests to hold any out.</Empty>
      ) : (
        <DataTable
          head={["Method", "Requests", "NDCG@10"]}
          rows={methods.map(({ method, ndcg, cases }) => [
            method,
            count(cases),
            <Bar key={method} share={ndcg / best} muted={ndcg < best}>
              {decimal(ndcg, 3)}
            </Bar>,
          ])}
        />
      )}
    </Card>
  );
}
