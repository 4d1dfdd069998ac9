import type { ComponentChildren, VNode } from "preact";

/** The first cell of a row names it, and the rest are figures. */
export function DataTable({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {head.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map((cell, column) => (
              <td key={column} data-label={head[column + 1]}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface Bar {
  name: string;
  value: number;
  text: string;
  /** Drawn to either side of the value. */
  error?: number;
  muted?: boolean;
}

/** Named bars on one scale, from 0 to `most`. */
export function Bars({ bars, most }: { bars: Bar[]; most: number }): VNode {
  const percent = (value: number): string => `${(100 * value) / most || 0}%`;
  return (
    <ul class="bars">
      {bars.map(({ name, value, text, error, muted }) => (
        <li key={name} class={muted ? "muted" : undefined}>
          <span>{name}</span>
          <b>{text}</b>
          <span class="track" aria-hidden="true">
            <span style={{ width: percent(value) }} />
            {error !== undefined && <i style={{ left: percent(value - error), width: percent(2 * error) }} />}
          </span>
        </li>
      ))}
    </ul>
  );
}
