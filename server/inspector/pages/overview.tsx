import type { VNode } from "preact";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import type { Status } from "../api.js";
import { count, decimal, moment } from "../format.js";
import { Empty } from "../loading.js";
import { Card, Heading } from "../parts/card.js";
import { Curve } from "../parts/curve.js";
import { DataTable } from "../parts/figures.js";
import { Gaps } from "../parts/gaps.js";
import { Quality, TASKS } from "../parts/quality.js";
import { useShop } from "../parts/shop.js";

const COUNTED = [
  ["items", "Items", "In the catalogue or any other file"],
  ["users", "Customers", "With a review or an event"],
  ["reviews", "Reviews", "Ratings, with or without text"],
  ["events", "Events", "Views, carts and purchases"],
  ["documents", "Documents", "Other texts, such as requests"],
] as const;

function tasksOf(metrics: Metric[]): Metric["task"][] {
  return [...new Set(metrics.map(({ task }) => task))];
}

export function Overview(): VNode {
  const { status } = useShop();
  const { id, createdAt, counts, quality, trainingCurve, notes, settings } = status.current;
  return (
    <>
      <Heading title="Overview">
        Generation {id}, trained {moment(createdAt)}. Store: {status.store}
      </Heading>
      <div class="stack">
        <dl class="card counts">
          {COUNTED.map(([name, label, about]) => (
            <div key={name}>
              <dt>{label}</dt>
              <dd>{count(counts[name] ?? 0)}</dd>
              <dd class="hint">{about}</dd>
            </div>
          ))}
        </dl>
        <Gaps />
        <div class="columns roomy">
          {tasksOf(quality).map((task) => (
            <Quality key={task} metrics={quality.filter((metric) => metric.task === task)} />
          ))}
          {quality.length === 0 && <Empty>There were too few rows to hold any out, so quality is not measured.</Empty>}
        </div>
        <Generations status={status} />
        <div class="columns wide">
          {trainingCurve.length > 1 && (
            <Card title="Training curve" about="TransRev's rating error after each pass over the reviews.">
              <Curve points={trainingCurve} />
            </Card>
          )}
          <Card title="What was learned" about="What the data could not teach, and what each model chose.">
            {notes.map((note) => (
              <p key={note} class="note">
                {note}
              </p>
            ))}
            <details open={notes.length === 0}>
              <summary>Settings and weights</summary>
              <pre>{JSON.stringify(settings, null, 2)}</pre>
            </details>
          </Card>
        </div>
      </div>
    </>
  );
}

function Generations({ status: { current, previous, history } }: { status: Status }): VNode {
  const earlier = history.filter(({ id }) => id !== current.id);
  const generations = [current, ...earlier].sort((a, b) => (a.id < b.id ? 1 : -1));
  const tasks = tasksOf(generations.flatMap(({ quality }) => quality));
  return (
    <Card title="Generations" about="Each reindex makes one. A rollback returns to the one before.">
      <DataTable
        head={["Trained", "Reviews", "Events", ...tasks.map((task) => TASKS[task].title)]}
        rows={generations.map(({ id, createdAt, counts, quality }) => [
          <span key={id} title={id}>
            {moment(createdAt)} {id === current.id && <span class="badge better">serving</span>}
            {id === previous && <span class="badge">rollback</span>}
          </span>,
          count(counts.reviews),
          // A manifest of format 1 does not count events.
          count(counts.events ?? 0),
          ...tasks.map((task) => {
            const metric = quality.find((other) => other.task === task);
            return metric ? decimal(metric.value, 3) : "–";
          }),
        ])}
      />
    </Card>
  );
}
