import type { VNode } from "preact";
import type { Figure } from "../../../plugin/generation/manifest.js";
import type { Status } from "../api.js";
import { count, counted, decimal, moment } from "../format.js";
import { Empty } from "../loading.js";
import { Bar, Card, Heading, Table } from "../parts/card.js";
import { Curve } from "../parts/curve.js";
import { useSession } from "../parts/session.js";

const TASKS = { ratings: "Ratings", ranking: "Recommendations", search: "Search" };
const METRICS = { MSE: "MSE, lower is better", "NDCG@10": "NDCG@10, higher is better" };

export function Overview(): VNode {
  const { status } = useSession();
  const { id, createdAt, counts, quality, trainingCurve, notes, settings } = status.current;
  return (
    <>
      <Heading title="Overview">
        Generation {id}, trained {moment(createdAt)}. Store: {status.store}
      </Heading>
      <div class="stack">
        <dl class="card counts">
          {Object.entries(counts).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{count(value)}</dd>
            </div>
          ))}
        </dl>
        <div class="columns">
          {quality.map((figure) => (
            <Quality key={`${figure.task} ${figure.baseline}`} figure={figure} />
          ))}
          {quality.length === 0 && <Empty>There were too few rows to hold any out, so quality is not measured.</Empty>}
        </div>
        <div class="columns wide">
          <Card title="Training curve" aside="TransRev's error by epoch">
            {trainingCurve.length > 1 ? <Curve points={trainingCurve} /> : <Empty>No curve was recorded.</Empty>}
          </Card>
          <Generations status={status} />
        </div>
        <Card title="What was learned">
          {notes.map((note) => (
            <p key={note} class="note">
              {note}
            </p>
          ))}
          <details>
            <summary>Settings and weights</summary>
            <pre>{JSON.stringify(settings, null, 2)}</pre>
          </details>
        </Card>
      </div>
    </>
  );
}

function Quality({ figure }: { figure: Figure }): VNode {
  const { task, metric, value, baseline, baselineValue, cases, standardError } = figure;
  const gain = metric === "MSE" ? baselineValue - value : value - baselineValue;
  // Two standard errors: about 95% confidence.
  const verdict = Math.abs(gain) <= 2 * standardError ? "level" : gain > 0 ? "better" : "worse";
  const change = baselineValue > 0 ? `${decimal((100 * Math.abs(gain)) / baselineValue, 1)}% ` : "";
  const most = Math.max(value, baselineValue);
  return (
    <Card title={TASKS[task]} aside={METRICS[metric]} class="quality">
      <p>
        <strong>{decimal(value, 3)}</strong>
        <span class={`badge ${verdict}`}>
          {verdict === "level" ? "within noise of the baseline" : change + verdict}
        </span>
      </p>
      <dl>
        <dt>Revector</dt>
        <dd>
          <Bar share={value / most}>{decimal(value, 3)}</Bar>
        </dd>
        <dt>{baseline}</dt>
        <dd>
          <Bar share={baselineValue / most} muted>
            {decimal(baselineValue, 3)}
          </Bar>
        </dd>
      </dl>
      <span class="hint">On {counted(cases, "held-out case")}</span>
    </Card>
  );
}

function Generations({ status: { current, previous, history } }: { status: Status }): VNode {
  const earlier = history.filter(({ id }) => id !== current.id);
  const generations = [current, ...earlier].sort((a, b) => (a.id < b.id ? 1 : -1));
  const tasks = [...new Set(generations.flatMap(({ quality }) => quality.map(({ task }) => task)))];
  return (
    <Card title="Generations" aside={earlier.length === 0 && "This is the first"}>
      <Table
        head={["Trained", "Reviews", ...tasks.map((task) => TASKS[task])]}
        rows={generations.map(({ id, createdAt, counts, quality }) => [
          <span key={id} title={id}>
            {moment(createdAt)} {id === current.id && <span class="badge better">serving</span>}
            {id === previous && <span class="badge">rollback</span>}
          </span>,
          count(counts.reviews),
          ...tasks.map((task) => {
            const figure = quality.find((other) => other.task === task);
            return figure ? decimal(figure.value, 3) : "–";
          }),
        ])}
      />
    </Card>
  );
}
