import { z } from "zod";
import { manifestSchema } from "../stores/contract/manifest.js";
import { language } from "./explain.js";
import { pageAnswer, pageParameters } from "./facets.js";
import { explain, limit, offset, operation, optionalId, queryText, scoredItem } from "./fields.js";
import { rules } from "./filter.js";
import { merchandising } from "./merchandising.js";

const offsets = z.array(z.tuple([z.int(), z.int()])).describe("Pairs of a start and an end, in UTF-16 code units");

const reason = z.object({
  domain: z.string().describe("The field or domain that weighed most"),
  words: z.array(z.string()).describe("The words of the query that matched in text that may be shown"),
  matches: z
    .array(
      z.object({
        word: z.string(),
        field: z.enum(["title", "attributes", "description", "review"]),
        attribute: z.string().optional(),
        value: z.string().optional().describe("The attribute's value that holds the word"),
        offsets: offsets.optional().describe("Where the word stands in the title, or in `value`"),
      }),
    )
    .describe("For each of `words`, the first field that holds it"),
  nearInMeaning: z.literal(true).optional().describe("The item has no word of the query"),
  quote: z.string().optional().describe("From a review or a description, never from a request"),
  quoteSource: z
    .object({
      field: z.enum(["description", "review"]),
      rating: z.number().optional(),
      offsets: offsets.describe("Where the query's words stand in `quote`"),
    })
    .optional(),
});

const understood = z.object({
  words: z.array(z.string()).describe("The query's words as corrected, without those ignored"),
  corrected: z.array(z.object({ from: z.string(), to: z.string() })),
  ignored: z.array(z.string()).describe("The words that the shop's public text lacks"),
});

export const searchOperations = {
  search: operation(
    {
      query: queryText.default("").describe("An empty one lists all items, the most popular first"),
      match: z
        .enum(["any", "all"])
        .optional()
        .describe(
          'How many of the words an item needs. The default is "any", but "all" with `sort` if an item has all',
        ),
      domain: z.string().optional().describe("Rank in this domain's space alone"),
      user: optionalId,
      language,
      ...rules,
      ...merchandising,
      ...pageParameters,
      limit,
      offset,
      explain,
    },
    {
      items: z.array(scoredItem.extend({ reason: reason.optional() })),
      total: z.int().describe("How many items match, on all pages together"),
      ...pageAnswer,
      understood,
      note: z.string().optional().describe("Why the list is empty"),
    },
  ),
  suggest: operation(
    { query: queryText.describe("What has been typed so far"), ...rules, limit },
    { suggestions: z.array(z.object({ text: z.string() })).describe("Whole queries, the best first") },
  ),
  domains: operation(
    {},
    {
      domains: manifestSchema.shape.domains,
      agreement: z
        .array(
          z.object({
            a: z.string(),
            b: z.string(),
            items: z.int().describe("How many items the two domains share"),
            same: z.number(),
            different: z.number(),
            differentWithinA: z.number(),
            differentWithinB: z.number(),
          }),
        )
        .describe("Mean overlap of the ten nearest items, for the same item and for different ones"),
      retrieval: z
        .array(z.object({ method: z.string(), ndcg: z.number(), standardError: z.number(), cases: z.int() }))
        .describe("NDCG@10 of held-out requests against each domain, the fusion and BM25"),
    },
  ),
};
