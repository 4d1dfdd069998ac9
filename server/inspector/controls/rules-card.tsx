import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Attribute } from "../../../plugin/api/attributes.js";
import type { Facet } from "../../../plugin/api/facets.js";
import { LIMITS } from "../../../plugin/common/limits.js";
import { ask } from "../api.js";
import { count, counted } from "../format.js";
import { useLoading } from "../loading.js";
import { adding, choose } from "../navigation.js";
import { FoldingCard } from "../parts/card.js";
import { isBrowsable } from "../parts/item.js";
import { useShop } from "../parts/shop.js";
import { Chip, Form } from "./form.js";
import { ItemListPicker } from "./item-picker.js";
import { EFFECTS, OPERATORS, parseRule } from "./rules.js";

const VALUES_NAMED = 8;

/** An attribute's values over the whole catalogue. Those of a private one cannot be had. */
async function valuesOf(attribute: Attribute | undefined): Promise<Facet | undefined> {
  if (!attribute?.public) return undefined;
  const { facets } = await ask("search", { facets: [attribute.name], facetLimit: LIMITS.facetValues, limit: 1 });
  return facets?.[attribute.name];
}

function describe({ values, distinct, min, max }: Facet): string {
  if (min !== undefined) return `Its values run from ${min} to ${max}.`;
  const named = values.slice(0, VALUES_NAMED).map(({ value }) => value);
  const rest = distinct - named.length;
  return `Its values are ${named.join(", ")}${rest > 0 ? ` and ${count(rest)} more` : ""}.`;
}

/** How many items of the whole catalogue meet a rule. If none does, it fails with what the catalogue has instead. */
async function countMeeting(rule: string, attributes: Attribute[]): Promise<number> {
  const parsed = parseRule(rule);
  if (!parsed) throw new Error("This is ignored. A rule is written as in: price ≤ 50.");
  const attribute = attributes.find(({ name }) => name === parsed.attribute);
  if (!attribute) {
    const names = attributes.map(({ name }) => name).join(", ") || "none";
    throw new Error(`There is no attribute “${parsed.attribute}”. The catalogue has ${names}.`);
  }
  const { total } = await ask("search", { filter: parsed.filter, limit: 1 });
  if (total > 0) return total;
  const facet = await valuesOf(attribute);
  throw new Error(`No item has ${rule}. ${facet ? describe(facet) : "Its values are not public."}`);
}

/** Filters, boosts and pins. They hold on every page that lists items. */
export function RulesCard(): VNode {
  const { attributes, choices } = useShop();
  const rules = Object.entries(EFFECTS).flatMap(([choice, effect]) =>
    choices.getAll(choice).map((rule) => ({ choice, effect, rule })),
  );
  const inForce = rules.length + choices.getAll("pin").length;
  return (
    <FoldingCard title="Rules" aside={inForce > 0 ? `${inForce} in force` : "Filter, boost, pin"}>
      {attributes.length > 0 ? <RuleForm /> : <p class="hint">No item has an attribute to filter or boost by.</p>}
      {rules.map((props) => (
        <Rule key={`${props.choice} ${props.rule}`} {...props} />
      ))}
      <ItemListPicker choice="pin" label="Pin an item to the top" />
    </FoldingCard>
  );
}

function Rule({ choice, effect, rule }: { choice: string; effect: string; rule: string }): VNode {
  const { attributes } = useShop();
  const { value, error } = useLoading(rule, () => countMeeting(rule, attributes));
  return (
    <div class="rule">
      <Chip choice={choice} value={rule} label={`${effect} ${rule}`} />
      {error ? <p class="problem">{error.message}</p> : value && <span class="hint">{counted(value, "item")}</span>}
    </div>
  );
}

function RuleForm(): VNode {
  const { attributes } = useShop();
  const first = attributes.find(isBrowsable) ?? attributes[0];
  const [name, setName] = useState(first.name);
  const facet = useLoading(name, () => valuesOf(attributes.find((attribute) => attribute.name === name))).value;
  return (
    <Form
      class="rule-form"
      onSend={(field) =>
        field("value") && choose(adding(field("effect"), `${name} ${field("operator")} ${field("value")}`))
      }
    >
      <select name="effect" aria-label="Effect">
        {Object.entries(EFFECTS).map(([choice, effect]) => (
          <option key={choice} value={choice}>
            {effect}
          </option>
        ))}
      </select>
      <select aria-label="Attribute" value={name} onChange={(event) => setName(event.currentTarget.value)}>
        {attributes.map((attribute) => (
          <option key={attribute.name} value={attribute.name}>
            {attribute.name}
          </option>
        ))}
      </select>
      <select name="operator" aria-label="Comparison">
        {Object.keys(OPERATORS).map((operator) => (
          <option key={operator}>{operator}</option>
        ))}
      </select>
      <input
        key={name}
        name="value"
        list="values"
        required
        aria-label="Value"
        placeholder={facet?.min === undefined ? "Value" : `${facet.min} to ${facet.max}`}
      />
      <button type="submit">Add</button>
      <datalist id="values">
        {facet?.values.map(({ value, count }) => (
          <option key={value} value={`${value}`} label={counted(count, "item")} />
        ))}
      </datalist>
    </Form>
  );
}
