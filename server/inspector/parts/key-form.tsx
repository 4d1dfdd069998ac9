import type { VNode } from "preact";
import { Form } from "./form.js";

export function KeyForm({ label, onKey }: { label: string; onKey(key: string): void }): VNode {
  return (
    <Form onSend={(field) => onKey(field("key"))}>
      <input name="key" type="password" required pattern="[ -~]+" aria-label={label} placeholder={label} />
      <button type="submit" class="primary">
        Unlock
      </button>
    </Form>
  );
}
