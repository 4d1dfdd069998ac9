import type { VNode } from "preact";
import type { Manifest } from "../../../plugin/stores/contract/manifest.js";
import { decimal } from "../format.js";
import { scaleOf } from "./scale.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [600, 230, 46, 14, 12, 26];
const SERIES = ["training", "validation"] as const;

export function Curve({ points }: { points: Manifest["trainingCurve"] }): VNode {
  const epochs = points.map(({ epoch }) => epoch);
  const errors = points.flatMap(({ training, validation }) => [training, validation]);
  const x = scaleOf(epochs, LEFT, WIDTH - RIGHT);
  const y = scaleOf(errors, HEIGHT - BOTTOM, TOP);
  const levels = [0, 1, 2, 3].map(scaleOf([0, 3], Math.min(...errors), Math.max(...errors)));
  const best = points.reduce((least, point) => (point.validation < least.validation ? point : least));
  const summary = `Lowest validation error ${decimal(best.validation, 3)}, at epoch ${best.epoch}`;
  return (
    <figure class="curve">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={summary}>
        {levels.map((level, index) => (
          <g key={index}>
            <line x1={LEFT} x2={WIDTH - RIGHT} y1={y(level)} y2={y(level)} />
            <text x={LEFT - 8} y={y(level) + 4} text-anchor="end">
              {decimal(level, 2)}
            </text>
          </g>
        ))}
        {epochs
          .filter((_, index) => index % Math.ceil(epochs.length / 10) === 0)
          .map((epoch) => (
            <text key={epoch} x={x(epoch)} y={HEIGHT - 6} text-anchor="middle">
              {epoch}
            </text>
          ))}
        {SERIES.map((name) => (
          <polyline
            key={name}
            class={name}
            points={points.map((point) => [x(point.epoch), y(point[name])]).join(" ")}
          />
        ))}
        <circle cx={x(best.epoch)} cy={y(best.validation)} r={5} />
      </svg>
      <figcaption class="hint">
        {SERIES.map((name) => (
          <span key={name} class={name}>
            {name}
          </span>
        ))}
        {summary}
      </figcaption>
    </figure>
  );
}
