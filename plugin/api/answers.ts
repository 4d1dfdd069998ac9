import { z } from "zod";
import { manifestSchema } from "../generation/manifest.js";
import type { Operation } from "./requests.js";

const value = z.union([z.string(), z.number(), z.boolean()]);
const known = z.object({ user: z.boolean(), item: z.boolean() }).describe("False marks a fallback");
const shownItem = z.object({
  id: z.string(),
  title: z.string().optional(),
  attributes: z
    .record(z.string(), z.union([value, z.array(value)]))
    .optional()
    .describe("Public attributes only"),
});
const scoredItem = shownItem.extend({ score: z.number() });

const quotedReview = z.object({
  id: z.string(),
  item: z.string(),
  title: z.string(),
  text: z.string(),
  rating: z.number(),
  distance: z.number().describe("From the review that this user is expected to write"),
});
export type QuotedReview = z.infer<typeof quotedReview>;

const personalList = z.object({
  basis: z
    .enum(["user", "history", "popular"])
    .describe("What the list rests on: the user's reviews, the request's history, or nothing personal"),
  items: z.array(
    scoredItem.extend({
      rating: z.number().optional().describe("Absent when there is no rating model"),
      reason: z
        .object({
          items: z.array(shownItem.omit({ attributes: true })).describe("The history items that contributed most"),
          review: quotedReview.optional(),
        })
        .optional(),
    }),
  ),
});

function answer<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape & { generation: z.ZodString }> {
  return z.object({ ...shape, generation: z.string().describe("The one generation that this answer was read from") });
}

/** What each request is answered with. */
export const answers = {
  predict: answer({
    predictions: z.array(z.object({ user: z.string(), item: z.string(), rating: z.number(), known })),
  }),
  nearestReviews: answer({ rating: z.number(), known, reviews: z.array(quotedReview) }),
  sentiment: answer({ rating: z.number() }),
  recommend: answer(personalList.shape),
  rerank: answer(personalList.shape),
  search: answer({
    items: z.array(
      scoredItem.extend({
        reason: z
          .object({
            domain: z.string(),
            words: z.array(z.string()).describe("The words of the query that matched"),
            quote: z.string().optional().describe("From a review or a description, never from a request"),
          })
          .optional(),
      }),
    ),
    note: z.string().optional().describe("Why the list is empty"),
  }),
  similar: answer({ items: z.array(scoredItem), note: z.string().optional() }),
  domains: answer({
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
  }),
  addReviews: answer({
    accepted: z.int(),
    dropped: z
      .int()
      .describe("Rows that are unpublished by their status, or older than the user's review of that item"),
    ids: z.array(z.string()).describe("The id of each row, by which it can be deleted"),
  }),
  putItem: answer({}),
  deleteUser: answer({}),
  deleteItem: answer({}),
  deleteReview: answer({}),
  item: answer({ ...shownItem.shape, description: z.string().optional(), listed: z.boolean() }),
  history: answer({
    total: z.int(),
    items: z
      .array(shownItem.extend({ rating: z.number(), time: z.iso.datetime().optional() }))
      .describe("Newest first"),
  }),
  users: answer({ users: z.array(z.object({ id: z.string(), reviews: z.int() })) }),
  words: answer({
    words: z
      .array(z.object({ word: z.string(), reviews: z.int(), rating: z.number(), vector: z.array(z.number()) }))
      .describe("TransRev's most frequent words, with the mean rating of the reviews that hold each"),
  }),
  status: answer({
    store: z.string(),
    current: manifestSchema,
    previous: z.string().optional().describe("The generation that a rollback returns to"),
    history: z.array(manifestSchema),
  }),
} satisfies Record<Operation, z.ZodType>;

export type Answer<Name extends Operation> = z.infer<(typeof answers)[Name]>;
/** An answer as a feature computes it, before the engine names the generation. */
export type Result<Name extends Operation> = Omit<Answer<Name>, "generation">;
