import { z } from "zod";
import { RevectorError } from "../../common/errors.js";

/** The version of everything that a store holds. Raise it, with a migration, when a stored shape changes. */
export const FORMAT = 2;

const scaleSchema = z.object({ min: z.number(), max: z.number() });
export type Scale = z.infer<typeof scaleSchema>;

const metricSchema = z
  .object({
    task: z.enum(["ratings", "ranking", "visit", "repeat", "cart", "search"]),
    model: z.string().optional().describe("Named where it is not the one that answers by default"),
    metric: z.enum(["MSE", "NDCG@10"]),
    value: z.number(),
    baseline: z.string(),
    baselineValue: z.number(),
    cases: z.int(),
    standardError: z.number().describe("Of the mean difference between the model and its baseline, case by case"),
  })
  .describe("A model beside its baseline, on rows held out from training");
export type Metric = z.infer<typeof metricSchema>;

/** Describes a generation. It outlives the generation, so it never holds a user's id or text. */
export const manifestSchema = z.object({
  format: z.int(),
  id: z.string().describe("Lower-case letters, digits and hyphens. Later generations sort later"),
  createdAt: z.iso.datetime(),
  seed: z.number(),
  scale: scaleSchema.optional().describe("Absent when there is no rating model"),
  counts: z.object({
    users: z.int(),
    items: z.int(),
    catalogue: z.int().describe("Items that the catalogue held"),
    reviews: z.int(),
    events: z.int().optional().describe("Absent for a generation of release 0.1.0"),
    documents: z.int(),
  }),
  domains: z.array(z.object({ name: z.string(), documents: z.int(), items: z.int() })),
  language: z.string().optional().describe("Of the shop's text, as an ISO 639-1 code"),
  publicAttributes: z.array(z.string()),
  journalCursor: z.number().describe("Live writes up to this point are part of the generation"),
  lastDeletionAt: z.number().optional().describe("When the last review or user that it leaves out was deleted, in ms"),
  journalMark: z
    .object({ key: z.string(), sequence: z.number(), secretHash: z.string() })
    .optional()
    .describe("The cursor counts only in a journal that holds this entry"),
  eventsReadAt: z
    .number()
    .optional()
    .describe("Live events that had arrived by then, in ms, are part of the generation"),
  quality: z.array(metricSchema),
  trainingCurve: z.array(z.object({ epoch: z.int(), training: z.number(), validation: z.number() })),
  settings: z.record(z.string(), z.unknown()).describe("What each model learned or chose"),
  notes: z.array(z.string()).describe("What the data could not teach"),
});
export type Manifest = z.infer<typeof manifestSchema>;

function bothFormats(format: number): string {
  return `it has format ${format}, and this release reads format ${FORMAT}`;
}

/** Refuses what a later release wrote. `subject` names it, as in "Generation 7". */
export function requireKnownFormat(format: number, subject: string): void {
  if (format <= FORMAT) return;
  throw new RevectorError(
    "damaged",
    `${subject} was written by a newer Revector: ${bothFormats(format)}. Upgrade Revector.`,
  );
}

/** Refuses a generation that only a migration can read. */
export function requireCurrentFormat({ id, format }: Manifest): void {
  if (format >= FORMAT) return;
  throw new RevectorError(
    "outdated",
    `Generation ${id} is from an earlier Revector: ${bothFormats(format)}. Run revector migrate.`,
  );
}
