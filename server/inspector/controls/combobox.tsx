import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { useLoading } from "../loading.js";
import { Form } from "./form.js";

/** How long typing must pause before options are fetched. */
const PAUSE_MS = 150;

export interface Option {
  value: string;
  shown: ComponentChildren;
}

interface ComboboxProps {
  label: string;
  text: string;
  onText(text: string): void;
  find(text: string): Promise<Option[]>;
  onPick(value: string): void;
  /** Given, the text itself can be sent with a button of this name. Otherwise an option must be picked. */
  action?: string;
}

/** A text box that offers options as one types. The focus never leaves it: the arrow keys move among the options. */
export function Combobox({ label, text, onText, find, onPick, action }: ComboboxProps): VNode {
  const id = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const [paused, setPaused] = useState("");
  const sought = open ? text.trim() : "";
  useEffect(() => {
    const timer = setTimeout(() => setPaused(sought), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [sought]);
  const { value, error } = useLoading(paused, async () => (paused ? find(paused) : []));
  const isCurrent = sought !== "" && sought === paused;
  const options = (isCurrent && value) || [];

  function show(isOpen: boolean): void {
    setOpen(isOpen);
    setActive(-1);
  }
  function pick(picked: string): void {
    show(false);
    onPick(picked);
  }
  function send(): void {
    const picked = options[active]?.value ?? (action ? text.trim() : options[0]?.value);
    if (picked === undefined) show(true);
    else pick(picked);
  }
  function press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") show(false);
    if (!step) return;
    event.preventDefault();
    setOpen(true);
    setActive(Math.max(-1, Math.min(options.length - 1, active + step)));
  }

  return (
    <Form class="inline-form combobox" onSend={send}>
      <input
        role="combobox"
        value={text}
        aria-label={label}
        placeholder={label}
        aria-autocomplete="list"
        aria-controls={id}
        aria-expanded={options.length > 0}
        aria-activedescendant={options[active] && `${id}-${active}`}
        onInput={(event) => {
          onText(event.currentTarget.value);
          show(true);
        }}
        onKeyDown={press}
        onBlur={() => show(false)}
      />
      {action && (
        <button type="submit" class="primary">
          {action}
        </button>
      )}
      <div id={id} class="options" role="listbox" aria-label="Options" onMouseDown={(event) => event.preventDefault()}>
        {options.map((option, index) => (
          <button
            key={option.value}
            id={`${id}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => pick(option.value)}
          >
            {option.shown}
          </button>
        ))}
      </div>
      {isCurrent && !action && (error || value?.length === 0) && (
        <p class="options hint" role="status">
          {error?.message ?? "Nothing matches."}
        </p>
      )}
    </Form>
  );
}
