import type { VNode } from "preact";
import { Empty, Loaded, useAnswer } from "../loading.js";
import { Card, Heading } from "../parts/card.js";
import { Form } from "../parts/form.js";
import { ResultRow } from "../parts/item.js";
import { useSession } from "../parts/session.js";
import { choose } from "../place.js";

export function Search(): VNode {
  const { status, choices } = useSession();
  const query = choices.get("query") ?? "";
  return (
    <>
      <Heading title="Search">One query, ranked by the fusion of all domains and in each domain's own space.</Heading>
      <Form class="inline-form large" onSend={(field) => choose({ query: field("query") || undefined })}>
        <input
          key={query}
          name="query"
          type="search"
          defaultValue={query}
          aria-label="Query"
          placeholder="Describe an item, as a customer would"
        />
        <button type="submit" class="primary">
          Search
        </button>
      </Form>
      {query ? (
        <div class="columns">
          <Results query={query} />
          {status.current.domains.map(({ name }) => (
            <Results key={name} query={query} domain={name} />
          ))}
        </div>
      ) : (
        <Empty>Type a query to compare the domains.</Empty>
      )}
    </>
  );
}

function Results({ query, domain }: { query: string; domain?: string }): VNode {
  return (
    <Card title={domain ?? "Fused"} aside={domain ? "this domain alone" : "the default"} class={domain ? "" : "lead"}>
      <Loaded from={useAnswer("search", { query, domain })}>
        {({ items, note }) =>
          items.length === 0 ? (
            <Empty>{note ?? "Nothing matches."}</Empty>
          ) : (
            <ol class="hits">
              {items.map(({ reason, ...item }) => (
                <ResultRow key={item.id} item={item}>
                  {reason?.quote && (
                    <blockquote class="quote" dir="auto">
                      {reason.quote}
                    </blockquote>
                  )}
                  {reason && reason.words.length > 0 && (
                    <p class="because">
                      In {reason.domain}
                      {reason.words.slice(0, 5).map((word) => (
                        <span key={word}>{word}</span>
                      ))}
                    </p>
                  )}
                </ResultRow>
              ))}
            </ol>
          )
        }
      </Loaded>
    </Card>
  );
}
