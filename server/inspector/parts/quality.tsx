import type { VNode } from "preact";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { counted, decimal } from "../format.js";
import { Card } from "./card.js";
import { Bars } from "./figures.js";

export const TASKS: Record<Metric["task"], { title: string; about: string }> = {
  ranking: { title: "Recommendations", about: "How near the top a customer's next item was listed." },
  visit: { title: "Next in a visit", about: "How near the top the next item of a visit was listed." },
  repeat: { title: "Buy again", about: "How near the top the next items were listed, repeats included." },
  cart: { title: "Complete a cart", about: "How near the top the rest of an order was listed, given a part of it." },
  ratings: { title: "Ratings", about: "The mean squared gap between a predicted rating and the real one." },
  search: { title: "Search", about: "How near the top the item that a request asked for was listed." },
};
const METRICS = { MSE: "0 is perfect.", "NDCG@10": "1 is always first, and 0 is never in the top ten." };

function Verdict({ metric, value, baselineValue, standardError }: Metric): VNode {
  const gain = metric === "MSE" ? baselineValue - value : value - baselineValue;
  // Two standard errors: about 95% confidence.
  if (Math.abs(gain) <= 2 * standardError) return <span class="badge">within noise of the baseline</span>;
  const verdict = gain > 0 ? "better" : "worse";
  const ratio = value / baselineValue;
  const change =
    ratio < 2 ? `${decimal(100 * Math.abs(ratio - 1), 1)}% ${verdict}` : `${decimal(ratio, 1)}× the baseline`;
  return <span class={`badge ${verdict}`}>{baselineValue > 0 ? change : verdict}</span>;
}

/** One task's metrics: the served model's and, for ratings, that of TransRev alone. */
export function Quality({ metrics: [served, alone] }: { metrics: Metric[] }): VNode {
  const { title, about } = TASKS[served.task];
  const bars = [
    { name: "Revector", value: served.value },
    ...(alone ? [{ name: "TransRev alone", value: alone.value }] : []),
    { name: `Baseline: ${served.baseline}`, value: served.baselineValue },
  ].map((bar, index) => ({ ...bar, text: decimal(bar.value, 3), muted: index > 0 }));
  return (
    <Card
      title={title}
      aside={`${served.metric}, on ${counted(served.cases, "held-out case")}`}
      about={`${about} ${METRICS[served.metric]}`}
      class="quality"
    >
      <p class="headline">
        <strong>{decimal(served.value, 3)}</strong>
        <Verdict {...served} />
      </p>
      <Bars bars={bars} most={Math.max(1, ...bars.map(({ value }) => value))} />
    </Card>
  );
}
