import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { adoptKey, hasStatus } from "../api.js";
import { refresh } from "../loading.js";
import { Form } from "./form.js";

/** A key that cannot make the call `unlocks` is refused here, and the page keeps the one that it had. */
export function KeyForm({ label, unlocks }: { label: string; unlocks: "status" | "users" }): VNode {
  const [refusal, setRefusal] = useState("");
  function enter(key: string): void {
    setRefusal("");
    adoptKey(key, unlocks).then(refresh, (error) =>
      setRefusal(hasStatus(error, 401, 403) ? "That key was not accepted." : error.message),
    );
  }
  return (
    <div>
      <Form onSend={(field) => enter(field("key"))}>
        <input name="key" type="password" required pattern="[ -~]+" aria-label={label} placeholder={label} />
        <button type="submit" class="primary">
          Unlock
        </button>
      </Form>
      {refusal && (
        <p class="problem" role="alert">
          {refusal}
        </p>
      )}
    </div>
  );
}
