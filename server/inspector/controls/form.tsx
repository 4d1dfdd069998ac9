import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { refresh } from "../loading.js";
import { choose, removing } from "../navigation.js";
import { useChoice } from "../parts/shop.js";

interface FormProps {
  class?: string;
  /** Gets a way to read each field by its name. */
  onSend(field: (name: string) => string): void;
  children: ComponentChildren;
}

export function Form({ class: className = "inline-form", onSend, children }: FormProps): VNode {
  return (
    <form
      class={className}
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        onSend((name) => `${fields.get(name) ?? ""}`.trim());
      }}
    >
      {children}
    </form>
  );
}

/** Sets a choice from a text box, and fetches fresh results even if it is the same as before. */
export function submitChoice(name: string, text: string): void {
  choose({ [name]: text, item: undefined });
  refresh();
}

/** The text of a box that edits a choice. It follows the choice, as when Back is pressed. */
export function useDraft(name: string): [string, (text: string) => void] {
  const chosen = useChoice(name) ?? "";
  const [text, setText] = useState(chosen);
  useLayoutEffect(() => setText(chosen), [chosen]);
  return [text, setText];
}

export function IdForm({ choice, label }: { choice: string; label: string }): VNode {
  const [text, setText] = useDraft(choice);
  return (
    <Form onSend={() => submitChoice(choice, text.trim())}>
      <input
        value={text}
        aria-label={label}
        placeholder={label}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit">Show</button>
    </Form>
  );
}

/** One value of a choice that holds several, with a button that removes it. */
export function Chip({ choice, value, label }: { choice: string; value: string; label: string }): VNode {
  return (
    <span class="chip">
      {label}
      <button type="button" aria-label={`Remove ${label}`} onClick={() => choose(removing(choice, value))}>
        ×
      </button>
    </span>
  );
}
