import { z } from "zod";
import type { AttributeValue } from "../rows/attributes.js";
import { ids, value, within } from "./fields.js";

const values = z.array(value).max(...within("idsPerList"));
const bound = z.union([z.number(), z.string()]).optional();

/** A value, a list (any of them), or operators that must all hold. */
export type Condition = AttributeValue | AttributeValue[] | Operators;
export interface Operators {
  anyOf?: AttributeValue[];
  allOf?: AttributeValue[];
  gt?: number | string;
  gte?: number | string;
  lt?: number | string;
  lte?: number | string;
  exists?: boolean;
  not?: Condition;
}
/** Conditions by attribute, which must all hold. The names `and`, `or` and `not` combine filters. */
export interface Filter {
  and?: Filter[];
  or?: Filter[];
  not?: Filter;
  [attribute: string]: Condition | Filter | Filter[] | undefined;
}

const condition: z.ZodType<Condition, Condition> = z
  .union(
    [
      value,
      values,
      z.strictObject({
        anyOf: values.optional(),
        allOf: z
          .array(value)
          .max(...within("filterConditions"))
          .optional(),
        gt: bound,
        gte: bound,
        lt: bound,
        lte: bound,
        exists: z.boolean().optional(),
        get not() {
          return condition.optional();
        },
      }),
    ],
    'must be a value, a list of values, or operators such as {"exists": false}',
  )
  .meta({ id: "Condition" });

const filter: z.ZodType<Filter, Filter> = z
  .lazy(() =>
    z
      .object({ and: z.array(filter).optional(), or: z.array(filter).optional(), not: filter.optional() })
      .catchall(condition),
  )
  .meta({ id: "Filter" });

/** The parameters that say which items a list may hold. */
export const rules = {
  filter: filter.optional(),
  allow: ids.optional().describe("List only these items"),
  exclude: ids.optional().describe("Never list these items"),
};
