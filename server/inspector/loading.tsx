import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Answer, Input, Operation } from "../../plugin/api/operations.js";
import { ask } from "./api.js";

interface Loading<Value> {
  /** While `busy`, the previous value. */
  value?: Value;
  error?: Error;
  busy: boolean;
  retry(): void;
}

/** Loads anew whenever `identity` changes. An answer that comes too late is dropped. */
export function useLoading<Value>(identity: string, load: () => Promise<Value>): Loading<Value> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<{ turn?: string; value?: Value; error?: Error }>({});
  const turn = `${attempt} ${identity}`;
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setSettled({ turn, value }),
      (error) => current && setSettled({ turn, error }),
    );
    return () => {
      current = false;
    };
  }, [turn]);
  const busy = settled.turn !== turn;
  return { value: settled.value, error: busy ? undefined : settled.error, busy, retry: () => setAttempt(attempt + 1) };
}

export function useAnswer<Name extends Operation>(operation: Name, input: Input<Name>): Loading<Answer<Name>> {
  return useLoading(JSON.stringify([operation, input]), () => ask(operation, input));
}

/** Shows the wait, the failure or the value. */
export function Loaded<Value>(props: { from: Loading<Value>; children: (value: Value) => ComponentChildren }): VNode {
  const { value, error, busy, retry } = props.from;
  if (error) {
    return (
      <div class="failure" role="alert">
        <p>{error.message}</p>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </div>
    );
  }
  if (value === undefined) return <div class="skeleton" role="status" aria-label="Loading" aria-busy="true" />;
  return <div aria-busy={busy}>{props.children(value)}</div>;
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}
