import type { ComponentChildren, VNode } from "preact";
import type { Answer } from "../../../plugin/api/operations.js";
import { counted, nameOf } from "../format.js";
import { Loaded, useAnswer } from "../loading.js";
import { Facts, Tile } from "./item.js";
import { Rating } from "./rating.js";
import { useChoice } from "./shop.js";
import { ExpandableText, QuoteBlock } from "./text.js";

/** An item's name, facts and description, then `children`, then what its reviewers say. */
export function ItemSummary({ id, children }: { id: string; children?: ComponentChildren }): VNode {
  return (
    <Loaded from={useAnswer("item", { item: id })}>
      {(item) => (
        <>
          <div class="item-summary">
            <Tile item={item} />
            <div>
              <h2>{nameOf(item)}</h2>
              <Facts item={item} />
            </div>
          </div>
          <p class="hint reviewed">
            {item.rating !== undefined && <Rating rating={item.rating} />}
            {counted(item.reviews, "review")}
          </p>
          {!item.listed && <p class="hint">This item is not listed: it is hidden, or not in the catalogue.</p>}
          {item.description && (
            <p class="description" dir="auto">
              <ExpandableText text={item.description} />
            </p>
          )}
          {children}
          {item.reviews > 0 && <Highlights item={id} />}
        </>
      )}
    </Loaded>
  );
}

function Highlights({ item }: { item: string }): VNode {
  return (
    <Loaded from={useAnswer("highlights", { item, user: useChoice("user") })}>
      {({ praised, criticised }) => (
        <>
          <Phrases title="Praised" tone="better" phrases={praised} />
          <Phrases title="Criticised" tone="worse" phrases={criticised} />
        </>
      )}
    </Loaded>
  );
}

function Phrases(props: { title: string; tone: string; phrases: Answer<"highlights">["praised"] }): VNode | null {
  if (props.phrases.length === 0) return null;
  return (
    <>
      <h3>{props.title}</h3>
      <ul class="phrases" aria-label={props.title}>
        {props.phrases.map(({ phrase, reviews, quote }) => (
          <li key={phrase}>
            <details>
              <summary class={`badge ${props.tone}`} title={`In ${counted(reviews, "review")}`}>
                {phrase} · {reviews}
              </summary>
              <QuoteBlock>{quote.text}</QuoteBlock>
            </details>
          </li>
        ))}
      </ul>
    </>
  );
}
