// The lists of items, each row with the reason that the API gives for it.

import type { VNode } from "preact";
import type { Answer } from "../../../plugin/api/operations.js";
import { nameOf } from "../format.js";
import { Empty, Loaded, type Loading } from "../loading.js";
import { ItemRow } from "./item.js";
import { type Page, Pager } from "./pager.js";
import { Because, ExpandableText, Marked, QuoteBlock } from "./text.js";

type Recommended = Answer<"recommend">["items"][number];
type Hit = Answer<"search">["items"][number];

interface ItemListProps<Row> {
  from: Loading<{ items: Row[]; total?: number; note?: string }>;
  Row(props: { item: Row }): VNode;
  page?: Page;
  /** For an empty list that the API does not explain. */
  empty?: string;
}

export function ItemList<Row extends { id: string }>({ from, Row, page, empty }: ItemListProps<Row>): VNode {
  return (
    <>
      <Loaded from={from}>
        {({ items, note }) =>
          items.length === 0 ? (
            <Empty>{note ?? empty}</Empty>
          ) : (
            <ol class="items">
              {items.slice(0, page?.size).map((item) => (
                <Row key={item.id} item={item} />
              ))}
            </ol>
          )
        }
      </Loaded>
      {page && <Pager page={page} noun="results" rows={from.value?.items} total={from.value?.total} />}
    </>
  );
}

const KINDS: Record<NonNullable<Recommended["reason"]>["kind"], string> = {
  again: "Already in the history",
  together: "Bought with",
  related: "Chosen by customers of",
  similar: "Similar to",
  trending: "Selling now",
  popular: "Popular",
  catalogue: "Fills the list, in catalogue order",
  pinned: "Pinned",
};

export function RecommendedRow({ item }: { item: Recommended }): VNode {
  const { kind, items = [], quote, review } = item.reason ?? {};
  return (
    <ItemRow item={item}>
      {quote && (
        <QuoteBlock>
          <ExpandableText passage={quote.text} text={review?.text || quote.text} />
        </QuoteBlock>
      )}
      {kind && <Because text={KINDS[kind]} causes={items.slice(0, 2).map(nameOf)} />}
    </ItemRow>
  );
}

export function HitRow({ item }: { item: Hit }): VNode {
  const { domain, matches = [], quote, quoteSource, nearInMeaning } = item.reason ?? {};
  const inTitle = matches.flatMap(({ field, offsets = [] }) => (field === "title" ? offsets : []));
  const fields = Map.groupBy(matches, ({ field, attribute }) => attribute ?? field);
  const causes = [...fields].map(([field, found]) => `${field}: ${found.map(({ word }) => word).join(", ")}`);
  return (
    <ItemRow item={item} offsets={inTitle}>
      {quote && (
        <QuoteBlock>
          <Marked text={quote} offsets={quoteSource?.offsets} /> {quoteSource && <cite>{quoteSource.field}</cite>}
        </QuoteBlock>
      )}
      {domain === "pinned" && <Because text={KINDS.pinned} />}
      {causes.length > 0 && <Because text="Matches in" causes={causes} />}
      {nearInMeaning && <Because text="Near in meaning, with no word of the query" />}
    </ItemRow>
  );
}
