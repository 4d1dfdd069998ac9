import type { VNode } from "preact";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import type { Status } from "../api.js";
import { count, decimal, moment } from "../format.js";
import { Empty } from "../loading.js";
import { Card, DataTable, Heading } from "../parts/card.js";
import { Curve } from "../parts/curve.js";
import { Quality, TASKS } from "../parts/quality.js";
import { useSession } from "../parts/session.js";

const COUNTED = ["reviews", "users", "items", "documents"] as const;

function tasksOf(figures: Metric[]): Metric["task"][] {
  return [...new Set(figures.map(({ task }) => task))];
}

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
          {COUNTED.map((name) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{count(counts[name])}</dd>
            </div>
          ))}
        </dl>
        <div class="columns">
          {tasksOf(quality).map((task) => (
            <Quality key={task} figures={quality.filter((figure) => figure.task === task)} />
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

function Generations({ status: { current, previous, history } }: { status: Status }): VNode {
  const earlier = history.filter(({ id }) => id !== current.id);
  const generations = [current, ...earlier].sort((a, b) => (a.id < b.id ? 1 : -1));
  const tasks = tasksOf(generations.flatMap(({ quality }) => quality));
  return (
    <Card title="Generations" aside={earlier.length === 0 && "This is the first"}>
      <DataTable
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
