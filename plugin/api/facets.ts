import { z } from "zod";
import { value, within } from "./fields.js";

const MOST_SORT_KEYS = 5;

const attribute = z
  .string()
  .min(1)
  .max(...within("idLength"));
const sortKey = z.union(
  [attribute, z.record(attribute, z.enum(["asc", "desc"]))],
  'must be such as "price:desc" or {"price": "desc"}',
);
const sort = z
  .union([sortKey, z.array(sortKey)], 'must be such as "price:desc" or {"price": "desc"}, or a list of those')
  .refine((given) => sortKeysOf(given).length <= MOST_SORT_KEYS, `has more than ${MOST_SORT_KEYS} keys`);

type SortKey = string | Record<string, "asc" | "desc">;
export type Sort = SortKey | SortKey[];

export function sortKeysOf(given: Sort): { attribute: string; descending: boolean }[] {
  return [given]
    .flat()
    .flatMap((key) =>
      typeof key === "string"
        ? [[key.replace(/:(?:asc|desc)$/, ""), key.endsWith(":desc") ? "desc" : "asc"]]
        : Object.entries(key),
    )
    .map(([attribute, order]) => ({ attribute, descending: order === "desc" }));
}

/** The parameters of a results page. */
export const pageParameters = {
  facets: z
    .array(attribute)
    .max(...within("facets"))
    .optional()
    .describe("Public attributes to count over all matches"),
  facetLimit: z
    .int()
    .min(1)
    .max(...within("facetValues"))
    .default(20)
    .describe("The most values to give for each facet"),
  sort: sort.optional().describe('An order in place of relevance, such as "price:desc". Later keys break ties'),
};

const facet = z
  .object({
    values: z.array(z.object({ value, count: z.int() })).describe("The commonest first"),
    distinct: z.int().describe("How many values the matches have in all"),
    min: z.number().optional(),
    max: z.number().optional(),
    ranges: z
      .array(z.object({ gte: z.number().optional(), lt: z.number().optional(), count: z.int() }))
      .optional()
      .describe("For numbers: round ranges of about equal counts. The first and the last are open"),
  })
  .meta({ id: "Facet" });
export type Facet = z.infer<typeof facet>;

export const pageAnswer = { facets: z.record(z.string(), facet).optional().describe("By attribute") };
