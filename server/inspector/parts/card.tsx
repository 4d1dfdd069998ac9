import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { linkTo } from "../navigation.js";

interface CardProps {
  title: string;
  /** Shown beside the title. */
  aside?: ComponentChildren;
  /** Says in a sentence what the card shows. */
  about?: string;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, aside, about, class: className = "", children }: CardProps): VNode {
  return (
    <section class={`card ${className}`} aria-label={title} tabIndex={-1}>
      <header>
        <h2>{title}</h2>
        {aside && <span class="hint">{aside}</span>}
      </header>
      {about && <p class="about">{about}</p>}
      {children}
    </section>
  );
}

export function useWiderThan(pixels: number): boolean {
  const [query] = useState(() => matchMedia(`(width >= ${pixels}px)`));
  const [wider, setWider] = useState(query.matches);
  useEffect(() => {
    query.onchange = () => setWider(query.matches);
    return () => {
      query.onchange = null;
    };
  }, []);
  return wider;
}

/** A card of controls. On a phone it starts folded, so that the results stay near the top. */
export function FoldingCard({ title, aside, folded, children }: CardProps & { folded?: boolean }): VNode {
  const [open] = useState(useWiderThan(800) && !folded);
  return (
    <section class="card folding" aria-label={title} tabIndex={-1}>
      <details open={open}>
        <summary>
          <h2>{title}</h2>
          <span class="hint">{aside}</span>
        </summary>
        {children}
      </details>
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

/** Links that each set one choice. `options` are labels by value. */
export function Tabs(props: { choice: string; value: string; options: [value: string, label: string][] }): VNode {
  return (
    <span class="tabs">
      {props.options.map(([value, label]) => (
        <a key={value} href={linkTo({ [props.choice]: value })} aria-current={value === props.value}>
          {label}
        </a>
      ))}
    </span>
  );
}
