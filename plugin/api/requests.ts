import { z } from "zod";
import { LIMITS } from "../limits.js";
import type { AttributeValue } from "../stores/store.js";

function within(name: keyof typeof LIMITS): [number, string] {
  return [LIMITS[name], `is past the limit "${name}", which is ${LIMITS[name]}`];
}

const NOT_AN_ID = "must be an id: a string, or a whole number of up to 15 digits (send longer ones as strings)";
const idText = z.string().max(...within("idLength"));
const id = z.union([idText.min(1), z.int(NOT_AN_ID)], NOT_AN_ID).transform(String);
/** As in a file, an empty one is none. So is null. */
const optionalId = z
  .union([idText, z.int(NOT_AN_ID), z.null()], NOT_AN_ID)
  .transform((value) => `${value ?? ""}` || undefined)
  .optional();

const ids = z.array(id).max(...within("idsPerList"));
const text = z.string().max(...within("textLength"));
const limit = z
  .int()
  .min(1)
  .max(...within("limit"))
  .default(10);
const offset = z
  .int()
  .min(0)
  .max(...within("offset"))
  .default(0);
const value = z.union([z.string(), z.number(), z.boolean()]);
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

const asker = {
  user: optionalId,
  history: z
    .array(
      z.union([
        id.transform((item) => ({ item, rating: undefined })),
        z.strictObject({ item: id, rating: z.number().optional() }),
      ]),
    )
    .max(...within("history"))
    .optional()
    .describe("A cart or viewed items, oldest first"),
};

const rules = {
  filter: filter.optional(),
  allow: ids.optional().describe("List only these items"),
  exclude: ids.optional().describe("Never list these items"),
};

const explain = z.boolean().default(true).describe("Give each item its reason");

/** Every question that the engine answers, by the name of its method. */
export const requests = {
  predict: z.strictObject({
    pairs: z.array(z.strictObject({ user: id, item: id })).max(...within("pairs")),
    model: z.enum(["blend", "transrev"]).default("blend").describe("`transrev` is the paper's model alone"),
  }),
  nearestReviews: z.strictObject({ user: id, item: id, scope: z.enum(["item", "all"]).default("item"), limit }),
  sentiment: z.strictObject({ text }),
  recommend: z.strictObject({
    ...asker,
    ...rules,
    maxPer: z
      .record(z.string(), z.int().min(1))
      .optional()
      .describe("At most this many items per value of an attribute"),
    includeSeen: z.boolean().default(false),
    limit,
    offset,
    explain,
  }),
  rerank: z.strictObject({
    ...asker,
    items: z.array(z.strictObject({ id, score: z.number().nullish() })).max(...within("hits")),
    weight: z.number().min(0).max(1).default(0.5).describe("How much the caller's scores count: 1 keeps their order"),
    explain,
  }),
  search: z.strictObject({
    query: z.string().max(...within("queryLength")),
    domain: z.string().optional().describe("Rank in this domain's space alone"),
    user: optionalId,
    ...rules,
    limit,
    offset,
    explain,
  }),
  similar: z.strictObject({ item: id, domain: z.string().optional(), ...rules, limit }),
  domains: z.strictObject({}),
  addReviews: z.strictObject({
    reviews: z
      .array(
        z.strictObject({
          id: optionalId,
          user: optionalId,
          item: id,
          rating: z.number(),
          title: text.nullish(),
          text: text.nullish(),
          time: z.union([z.number(), z.string().max(100)]).nullish(),
          status: z.union([z.string().max(100), z.boolean()]).nullish(),
        }),
      )
      .max(...within("reviewsPerBatch")),
  }),
  putItem: z.strictObject({
    item: id,
    fields: z
      .looseObject({
        id: id.optional(),
        title: text.nullish(),
        description: text.nullish(),
        hidden: z.boolean().nullish(),
      })
      .describe("Fields left out stay as they are, and null removes one. Any other field is an attribute"),
  }),
  deleteUser: z.strictObject({ user: id }),
  deleteItem: z.strictObject({ item: id }),
  deleteReview: z.strictObject({ id }),
  item: z.strictObject({ item: id }),
  history: z.strictObject({ user: id, limit }),
  users: z.strictObject({ limit }),
  words: z.strictObject({ limit: z.int().min(1).max(2_000).default(500) }),
  status: z.strictObject({}),
};

export type Operation = keyof typeof requests;
/** What a caller passes. */
export type Input<Name extends Operation> = z.input<(typeof requests)[Name]>;
/** The same once it is checked, with defaults filled in. */
export type Request<Name extends Operation> = z.output<(typeof requests)[Name]>;
export type Asker = Pick<Request<"recommend">, "user" | "history">;
