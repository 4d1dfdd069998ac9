import type { ComponentChildren, VNode } from "preact";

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

export function Suggestions({ id, values }: { id: string; values: string[] }): VNode {
  return (
    <datalist id={id}>
      {[...new Set(values)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

export function RemoveButton({ what, onClick }: { what: string; onClick(): void }): VNode {
  return (
    <button type="button" class="remove" aria-label={`Remove ${what}`} onClick={onClick}>
      ×
    </button>
  );
}
