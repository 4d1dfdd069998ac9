import { Fragment, type VNode } from "preact";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { counted, decimal } from "../format.js";
import { Bar, Card } from "./card.js";

export const TASKS = {
  visit: "Next in a visit",
  repeat: "Buy again",
  cart: "Complete a cart",
  ratings: "Ratings",
  ranking: "Recommendations",
  search: "Search",
};
const METRICS = { MSE: "MSE, lower is better", "NDCG@10": "NDCG@10, higher is better" };

function Verdict({ figure: { metric, value, baselineValue, standardError } }: { figure: Metric }): VNode {
  const gain = metric === "MSE" ? baselineValue - value : value - baselineValue;
  // Two standard errors: about 95% confidence.
  if (Math.abs(gain) <= 2 * standardError) return <span class="badge">within noise of the baseline</span>;
  const verdict = gain > 0 ? "better" : "worse";
  const ratio = value / baselineValue;
  const change =
    ratio < 2 ? `${decimal(100 * Math.abs(ratio - 1), 1)}% ${verdict}` : `${decimal(ratio, 1)}× the baseline`;
  return <span class={`badge ${verdict}`}>{baselineValue > 0 ? change : verdict}</span>;
}

/** One task's figures: the served model's and, for ratings, that of TransRev alone. */
export function Quality({ figures: [served, alone] }: { figures: Metric[] }): VNode {
  const bars = [
    { name: "Revector", value: served.value },
    ...(alone ? [{ name: "TransRev alone", value: alone.value }] : []),
    { name: served.baseline, value: served.baselineValue },
  ];
  const most = Math.max(...bars.map(({ value }) => value));
  return (
    <Card title={TASKS[served.task]} aside={METRICS[served.metric]} class="quality">
      <p>
        <strong>{decimal(served.value, 3)}</strong>
        <Verdict figure={served} />
      </p>
      <span class="hint">On {counted(served.cases, "held-out case")}</span>
      <dl>
        {bars.map(({ name, value }, place) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>
              <Bar share={value / most} muted={place > 0}>
                {decimal(value, 3)}
              </Bar>
            </dd>
          </Fragment>
        ))}
      </dl>
    </Card>
  );
}
