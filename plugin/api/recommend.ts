import { z } from "zod";
import { language, quoteFields } from "./explain.js";
import { explain, id, limit, offset, operation, optionalId, scoredItem, shownItem, within } from "./fields.js";
import { rules } from "./filter.js";
import { merchandising } from "./merchandising.js";

/** How many days a list of trending items may look back. */
export const MOST_TRENDING_DAYS = 90;

const historyEntry = z.strictObject({
  item: id,
  type: z.string().nullish().describe("`view`, `cart` or `purchase`. Without it, a review if rated and else a view"),
  time: z.union([z.string(), z.number()]).nullish().describe("Without it, now"),
  rating: z.number().optional(),
});

export const userParameters = {
  user: optionalId,
  session: optionalId.describe("A visit whose events were posted"),
  history: z
    .array(z.union([id.transform((item): z.output<typeof historyEntry> => ({ item })), historyEntry]))
    .max(...within("history"))
    .optional()
    .describe("What the visitor viewed, carted, bought or rated, oldest first"),
};

const maxPer = z
  .record(z.string(), z.int().min(1))
  .optional()
  .describe("At most this many items per value of an attribute");
const listParameters = { ...rules, ...merchandising, maxPer, limit, offset, explain, language };

const reason = z.object({
  kind: z
    .enum(["again", "together", "related", "similar", "trending", "popular", "catalogue", "pinned"])
    .describe(
      "`again`: it is in the history. `together`: it is bought with `items`. `related`: their customers take it too. " +
        "`similar`: it is linked to them by text. `trending`, `popular`: it sells. `catalogue`: it only fills the list",
    ),
  items: z.array(shownItem.omit({ attributes: true })).describe("The history or cart items that contributed most"),
  ...quoteFields,
});

const items = z.array(
  scoredItem.extend({
    rating: z.number().optional().describe("Absent when there is no rating model"),
    reason: reason.optional(),
  }),
);

const basis = z
  .enum(["cart", "user", "session", "history", "popular"])
  .describe("The first of the call's parameters, in this order, that the list rests on. `popular` if on none");

export const recommendOperations = {
  recommend: operation(
    {
      ...userParameters,
      cart: z
        .array(id)
        .max(...within("history"))
        .optional()
        .describe("Asks what completes an order of these items"),
      includeSeen: z.boolean().default(false).describe("Lets the history's items compete, as in a buy-again list"),
      ...listParameters,
    },
    { basis, items },
  ),
  together: operation({ item: id, ...listParameters }, { items }),
  trending: operation({ days: z.int().min(1).max(MOST_TRENDING_DAYS).default(7), ...listParameters }, { items }),
  rerank: operation(
    {
      ...userParameters,
      items: z.array(z.strictObject({ id, score: z.number().nullish() })).max(...within("hits")),
      weight: z
        .number()
        .min(0)
        .max(1)
        .optional()
        .describe(
          "How much the caller's scores count: 1 keeps their order. Without it, taste only reorders hits of about equal scores",
        ),
      explain,
      language,
    },
    { basis, items },
  ),
  similar: operation(
    { item: id, domain: z.string().optional(), ...rules, ...merchandising, maxPer, limit },
    { items: z.array(scoredItem), note: z.string().optional() },
  ),
};
