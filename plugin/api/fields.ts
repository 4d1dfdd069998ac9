// The parameters and answer fields that several operations share.

import { z } from "zod";
import { LIMITS } from "../common/limits.js";

export function within(name: keyof typeof LIMITS): [number, string] {
  return [LIMITS[name], `is past the limit "${name}", which is ${LIMITS[name]}`];
}

const NOT_AN_ID = "must be an id: a string, or a whole number of up to 15 digits (send longer ones as strings)";
const idText = z.string().max(...within("idLength"));
export const id = z.union([idText.min(1), z.int(NOT_AN_ID)], NOT_AN_ID).transform(String);
/** As in a file, an empty one is none. So is null. */
export const optionalId = z
  .union([idText, z.int(NOT_AN_ID), z.null()], NOT_AN_ID)
  .transform((value) => `${value ?? ""}` || undefined)
  .optional();

export const ids = z.array(id).max(...within("idsPerList"));
export const text = z.string().max(...within("textLength"));
export const queryText = z.string().max(...within("queryLength"));
export const limit = z
  .int()
  .min(1)
  .max(...within("limit"))
  .default(10);
export const offset = z
  .int()
  .min(0)
  .max(...within("offset"))
  .default(0);
export const value = z.union([z.string(), z.number(), z.boolean()]);

export const explain = z.boolean().default(true).describe("Give each item its reason");

export const known = z.object({ user: z.boolean(), item: z.boolean() }).describe("False marks a fallback");
export const shownItem = z.object({
  id: z.string(),
  title: z.string().optional(),
  attributes: z
    .record(z.string(), z.union([value, z.array(value)]))
    .optional()
    .describe("Public attributes only"),
});
export const scoredItem = shownItem.extend({ score: z.number() });

/** The schemas of one call. They give it its types, its validation and its OpenAPI entry. */
export function operation<Input extends z.ZodRawShape, Answer extends z.ZodRawShape>(
  input: Input,
  answer: Answer,
): {
  input: z.ZodObject<Input, z.core.$strict>;
  answer: z.ZodObject<Answer & { generation: z.ZodString }>;
} {
  const generation = z.string().describe("The one generation that this answer was read from");
  return { input: z.strictObject(input), answer: z.object({ ...answer, generation }) };
}
