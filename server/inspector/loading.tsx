import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Answer, Input, Operation } from "../../plugin/api/operations.js";
import { ask } from "./api.js";

export interface Loading<Value> {
  /** The latest value loaded for the current `question`, never one for an earlier one. */
  value?: Value;
  error?: Error;
  busy: boolean;
}

/** Makes everything on the page ask again. */
export function refresh(): void {
  dispatchEvent(new Event("refresh"));
}

/** Loads when `question` changes. It loads again, and keeps its value meanwhile, on `refresh` or a new `occasion`. */
export function useLoading<Value>(question: string, load: () => Promise<Value>, occasion = ""): Loading<Value> {
  const [refreshes, setRefreshes] = useState(0);
  const [settled, setSettled] = useState<{ question?: string; turn?: string; value?: Value; error?: Error }>({});
  const turn = `${refreshes} ${occasion} ${question}`;
  const value = settled.question === question ? settled.value : undefined;
  useEffect(() => {
    const again = (): void => setRefreshes((count) => count + 1);
    addEventListener("refresh", again);
    return () => removeEventListener("refresh", again);
  }, []);
  useEffect(() => {
    let current = true;
    load().then(
      (loaded) => current && setSettled({ question, turn, value: loaded }),
      (error) => current && setSettled({ question, turn, value, error }),
    );
    return () => {
      current = false;
    };
  }, [turn]);
  const busy = settled.turn !== turn;
  return { value, error: busy ? undefined : settled.error, busy };
}

export function useAnswer<Name extends Operation>(operation: Name, input: Input<Name>): Loading<Answer<Name>> {
  return useLoading(JSON.stringify([operation, input]), () => ask(operation, input));
}

/** Shows the wait, the failure or the value. */
export function Loaded<Value>(props: { from: Loading<Value>; children: (value: Value) => ComponentChildren }): VNode {
  const { value, error, busy } = props.from;
  if (error) {
    return (
      <div class="failure" role="alert">
        <p>{error.message}</p>
        <button type="button" onClick={refresh}>
          Try again
        </button>
      </div>
    );
  }
  if (value === undefined) {
    return (
      <div class="skeleton" role="status" aria-busy="true">
        <p>Still waiting for the server…</p>
      </div>
    );
  }
  return <div aria-busy={busy}>{props.children(value)}</div>;
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}
