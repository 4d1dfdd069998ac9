import type { ComponentChildren, VNode } from "preact";

interface CardProps {
  title: string;
  /** Shown beside the title. */
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, aside, class: className = "", children }: CardProps): VNode {
  return (
    <section class={`card ${className}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <span class="hint">{aside}</span>}
      </header>
      {children}
    </section>
  );
}

export function Heading({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <header class="heading">
      <h1>{title}</h1>
      <p>{children}</p>
    </header>
  );
}

/** The first cell of a row names it, and the rest are figures. */
export function DataTable({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): VNode {
  return (
    <div class="scroller">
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
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A figure with a bar that is `share` of the full width. */
export function Bar({ share, muted, children }: { share: number; muted?: boolean; children: string }): VNode {
  return (
    <span class={muted ? "bar muted" : "bar"}>
      <span class="track">
        <span style={{ width: `${100 * share || 0}%` }} />
      </span>
      {children}
    </span>
  );
}
