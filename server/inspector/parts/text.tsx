import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

const LONGEST_EXCERPT = 200;

/** Text with the spans between each start and end highlighted. */
export function Marked({ text, offsets = [] }: { text: string; offsets?: [number, number][] }): VNode {
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const [start, end] of offsets.toSorted(([a], [b]) => a - b)) {
    if (end <= done) continue;
    parts.push(text.slice(done, start), <mark>{text.slice(Math.max(done, start), end)}</mark>);
    done = end;
  }
  return <span>{[...parts, text.slice(done)]}</span>;
}

function opening(text: string): string {
  if (text.length <= LONGEST_EXCERPT) return text;
  const space = text.lastIndexOf(" ", LONGEST_EXCERPT);
  return `${text.slice(0, space > 0 ? space : LONGEST_EXCERPT)}…`;
}

/** A passage of `text`, by default its opening, that expands to the whole. */
export function ExpandableText({ text, passage = opening(text) }: { text: string; passage?: string }): VNode {
  const [whole, setWhole] = useState(false);
  return (
    <>
      {whole ? text : passage}{" "}
      {text.length > passage.length && (
        <button type="button" class="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? "Less" : "More"}
        </button>
      )}
    </>
  );
}

export function QuoteBlock({ children }: { children: ComponentChildren }): VNode {
  return (
    <blockquote class="quote" dir="auto">
      {children}
    </blockquote>
  );
}

/** A few words that say why an item is listed, and what they refer to. */
export function Because({ text, causes = [] }: { text: string; causes?: string[] }): VNode {
  return (
    <p class="because">
      {text}
      {causes.map((cause, index) => (
        <span key={index}>{cause}</span>
      ))}
    </p>
  );
}
