import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Answer, Input } from "../../../plugin/api/operations.js";
import { count } from "../format.js";
import { type Loading, useAnswer } from "../loading.js";

export interface Page {
  offset: number;
  size: number;
  moveTo(offset: number): void;
}

/** A page of a list. It returns to the first when `list` changes. */
export function usePage(list: string, size: number): Page {
  const [last, setLast] = useState({ list, offset: 0 });
  if (last.list !== list) setLast({ list, offset: 0 });
  return { size, offset: last.list === list ? last.offset : 0, moveTo: (offset) => setLast({ list, offset }) };
}

/** The answer holds one row more than the page, which tells whether another page follows. */
export function usePagedAnswer<Name extends "recommend" | "trending" | "search" | "users" | "history">(
  operation: Name,
  input: Input<Name>,
  size: number,
): [Loading<Answer<Name>>, Page] {
  const page = usePage(JSON.stringify(input), size);
  return [useAnswer(operation, { ...input, offset: page.offset, limit: size + 1 }), page];
}

interface PagerProps {
  page: Page;
  /** What is listed, in the plural. */
  noun: string;
  /** The rows from this page's first on. Absent while they load. */
  rows?: unknown[];
  total?: number;
}

export function Pager({ page: { offset, size, moveTo }, noun, rows, total }: PagerProps): VNode | null {
  if (offset === 0 && rows?.length === 0) return null;
  const hasMore = rows !== undefined && rows.length > size;
  const last = offset + Math.min(size, rows?.length ?? 0);
  const all = total ?? (hasMore ? undefined : last);
  // A disabled button would lose the focus.
  const step = (label: string, sign: string, to: number, possible: boolean): VNode => (
    <button
      type="button"
      aria-label={`${label} ${noun}`}
      aria-disabled={!possible}
      onClick={() => possible && moveTo(to)}
    >
      {sign}
    </button>
  );
  return (
    <div class="pager">
      <span class="hint" aria-live="polite">
        {last > offset &&
          `${count(offset + 1)}–${count(last)}${all === undefined ? ", and more" : ` of ${count(all)}`}`}
      </span>
      {step("Previous", "‹", offset - size, offset > 0)}
      {step("Next", "›", offset + size, hasMore)}
    </div>
  );
}
