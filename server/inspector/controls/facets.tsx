import type { VNode } from "preact";
import type { Facet } from "../../../plugin/api/facets.js";
import { count } from "../format.js";
import { adding, choose, removing } from "../navigation.js";
import { FoldingCard } from "../parts/card.js";
import { useShop } from "../parts/shop.js";

interface Bucket {
  label: string;
  rules: string[];
  count: number;
}

function bucketsOf(name: string, { values, ranges = [] }: Facet): Bucket[] {
  if (ranges.length < 2)
    return values.map(({ value, count }) => ({ label: `${value}`, rules: [`${name} = ${value}`], count }));
  return ranges.map(({ gte, lt, count }) => ({
    label: gte === undefined ? `under ${lt}` : lt === undefined ? `${gte} or more` : `${gte} to under ${lt}`,
    rules: [...(gte === undefined ? [] : [`${name} ≥ ${gte}`]), ...(lt === undefined ? [] : [`${name} < ${lt}`])],
    count,
  }));
}

/** The values of each attribute among a search's matches. Ticking one adds it to the rules. */
export function FacetsCard({ facets = {} }: { facets?: Record<string, Facet> }): VNode {
  const inForce = useShop().choices.getAll("where");
  const held = Object.entries(facets).filter(([, { distinct }]) => distinct > 0);
  return (
    <FoldingCard title="Facets" aside="Over all matches">
      {held.map(([name, facet]) => (
        <fieldset key={name} class="facet">
          <legend>{name}</legend>
          {bucketsOf(name, facet).map(({ label, rules, count: items }) => {
            const isOn = rules.every((rule) => inForce.includes(rule));
            return (
              <label key={label} class="toggle">
                <input
                  type="checkbox"
                  checked={isOn}
                  onChange={() => choose((isOn ? removing : adding)("where", ...rules))}
                />
                {label} <span class="hint">{count(items)}</span>
              </label>
            );
          })}
          {!facet.ranges && facet.distinct > facet.values.length && (
            <p class="hint">and {count(facet.distinct - facet.values.length)} more, under Rules</p>
          )}
        </fieldset>
      ))}
    </FoldingCard>
  );
}
