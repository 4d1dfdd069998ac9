import type { VNode } from "preact";
import type { Answer } from "../../../plugin/api/operations.js";
import { count, counted, decimal } from "../format.js";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { Card, Heading } from "../parts/card.js";
import { Bars } from "../parts/figures.js";
import { useShop } from "../parts/shop.js";

type Comparison = Answer<"domains">;

/** The length of the lists whose overlap is measured. */
const NEIGHBOURS = 10;

export function Domains(): VNode {
  return (
    <>
      <Heading title="Domains">
        A domain is one kind of text: reviews, descriptions or requests. Each has its own idea of which items are alike.
      </Heading>
      <Loaded from={useAnswer("domains", {})}>
        {({ domains, agreement, retrieval }) => (
          <div class="stack">
            <div class="columns wide">
              <Coverage domains={domains} />
              <Retrieval methods={retrieval} />
            </div>
            <Agreement pairs={agreement} />
          </div>
        )}
      </Loaded>
    </>
  );
}

function Coverage({ domains }: { domains: Comparison["domains"] }): VNode {
  const all = useShop().status.current.counts.items;
  const bars = domains.map(({ name, documents, items }) => ({
    name: `${name}, ${counted(documents, "text")}`,
    value: items,
    text: counted(items, "item"),
  }));
  return (
    <Card title="Coverage" aside={`From 0 to ${count(all)}`} about="How many items have any text of each kind.">
      {bars.length === 0 ? <Empty>The input has no text.</Empty> : <Bars bars={bars} most={all} />}
    </Card>
  );
}

function Retrieval({ methods }: { methods: Comparison["retrieval"] }): VNode {
  const best = Math.max(...methods.map(({ ndcg }) => ndcg));
  const bars = methods.map(({ method, ndcg, standardError, cases }) => ({
    name: `${method}, ${counted(cases, "request")}`,
    value: ndcg,
    error: standardError,
    text: `${decimal(ndcg, 3)} ± ${decimal(standardError, 3)}`,
    muted: ndcg < best,
  }));
  return (
    <Card
      title="Retrieval"
      aside="NDCG@10, from 0 to 1"
      about="How near the top each method lists the answer to a held-out request, give or take one standard error."
    >
      {bars.length === 0 ? (
        <Empty>There are too few requests to hold any out. Reindex with --documents to add some.</Empty>
      ) : (
        <Bars bars={bars} most={1} />
      )}
    </Card>
  );
}

function Agreement({ pairs }: { pairs: Comparison["agreement"] }): VNode {
  return (
    <Card
      title="Agreement"
      aside={`From 0 to ${NEIGHBOURS}`}
      about={
        "How many items two lists of ten neighbours share, on average. Two domains agree as far as the first bar " +
        "is longer than the others, which show what unrelated items share by chance."
      }
    >
      {pairs.length === 0 && <Empty>A comparison needs two domains that share enough items.</Empty>}
      <div class="columns">
        {pairs.map(({ a, b, items, same, different, differentWithinA, differentWithinB }) => {
          const overlaps: [string, number][] = [
            ["The same item, in both", same],
            ["Different items, one in each", different],
            [`Different items, both in ${a}`, differentWithinA],
            [`Different items, both in ${b}`, differentWithinB],
          ];
          const bars = overlaps.map(([name, value], index) => ({
            name,
            value,
            text: decimal(value, 2),
            muted: index > 0,
          }));
          return (
            <section key={`${a} ${b}`} aria-label={`${a} and ${b}`}>
              <h3>
                {a} and {b} · {counted(items, "item")}
              </h3>
              <Bars bars={bars} most={NEIGHBOURS} />
            </section>
          );
        })}
      </div>
    </Card>
  );
}
