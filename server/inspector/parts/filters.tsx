import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Condition, Filter } from "../../../plugin/api/filter.js";
import type { Item } from "../api.js";
import { choose } from "../place.js";
import { Card } from "./card.js";
import { Form, RemoveButton, Suggestions } from "./form.js";
import { useSession } from "./session.js";

const OPERATORS = new Map<string, (text: string) => Condition>([
  ["=", (text) => text],
  ["≠", (text) => ({ not: text })],
  ["≥", (text) => ({ gte: text })],
  ["≤", (text) => ({ lte: text })],
]);

/** Rules are kept in the URL as they are shown: "price ≤ 50". */
export function filterOf(rules: string[]): Filter | undefined {
  const and = rules.flatMap((rule) => {
    const [, attribute, operator, text] = /^(.+?) ([=≠≥≤]) (.+)$/s.exec(rule) ?? [];
    const condition = OPERATORS.get(operator);
    return condition ? [{ [attribute]: condition(text) }] : [];
  });
  return and.length > 0 ? { and } : undefined;
}

/** `items` supply the suggested attributes and values. */
export function Filters({ items }: { items: Item[] }): VNode {
  const rules = useSession().choices.getAll("where");
  const [attribute, setAttribute] = useState("");
  const facts = items.flatMap((item) => Object.entries(item.attributes ?? {}));
  const values = facts.filter(([name]) => name === attribute).flatMap(([, value]) => [value].flat().map(String));
  const add = (rule: string): void => choose({ where: [...new Set([...rules, rule])], item: undefined });
  return (
    <Card title="Filters">
      <Form class="filter-form" onSend={(field) => add(`${field("attribute")} ${field("operator")} ${field("value")}`)}>
        <input
          name="attribute"
          list="attributes"
          required
          aria-label="Attribute"
          placeholder="Attribute"
          onInput={(event) => setAttribute(event.currentTarget.value)}
        />
        <select name="operator" aria-label="Comparison">
          {[...OPERATORS.keys()].map((operator) => (
            <option key={operator}>{operator}</option>
          ))}
        </select>
        <input name="value" list="values" required aria-label="Value" placeholder="Value" />
        <button type="submit" aria-label="Add the filter">
          +
        </button>
        <Suggestions id="attributes" values={facts.map(([name]) => name)} />
        <Suggestions id="values" values={values} />
      </Form>
      <ul class="chips">
        {rules.map((rule) => (
          <li key={rule}>
            {rule}
            <RemoveButton what={rule} onClick={() => choose({ where: rules.filter((other) => other !== rule) })} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
