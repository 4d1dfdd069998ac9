// A shop's rules, kept in the URL as they are shown ("price ≤ 50") and turned into the parameters of a call.

import type { Condition, Filter } from "../../../plugin/api/filter.js";
import type { Input } from "../../../plugin/api/operations.js";
import { useShop } from "../parts/shop.js";

export const OPERATORS: Record<string, (text: string) => Condition> = {
  "=": (text) => text,
  "≠": (text) => ({ not: text }),
  "≥": (text) => ({ gte: text }),
  "≤": (text) => ({ lte: text }),
  "<": (text) => ({ lt: text }),
};

/** What a rule can do, by the name of the choice that holds such rules. */
export const EFFECTS = { where: "Only", boost: "Boost", bury: "Bury" };
const BOOST_WEIGHT = 4;

export function parseRule(rule: string): { attribute: string; filter: Filter } | undefined {
  const [, attribute, operator, text] = /^(.+?) ([=≠≥≤<]) (.+)$/s.exec(rule) ?? [];
  return operator ? { attribute, filter: { [attribute]: OPERATORS[operator](text) } } : undefined;
}

export function useRules(): Pick<Input<"recommend">, "filter" | "boost" | "pin"> {
  const { choices } = useShop();
  const filtersOf = (choice: string): Filter[] =>
    choices
      .getAll(choice)
      .flatMap((rule) => parseRule(rule) ?? [])
      .map(({ filter }) => filter);
  const unlessEmpty = <Value>(values: Value[]): Value[] | undefined => (values.length > 0 ? values : undefined);
  const and = unlessEmpty(filtersOf("where"));
  return {
    filter: and && { and },
    boost: unlessEmpty([
      ...filtersOf("boost").map((filter) => ({ filter, weight: BOOST_WEIGHT })),
      ...filtersOf("bury").map((filter) => ({ filter, weight: 1 / BOOST_WEIGHT })),
    ]),
    pin: unlessEmpty(choices.getAll("pin").map((id, index) => ({ id, position: index + 1 }))),
  };
}
