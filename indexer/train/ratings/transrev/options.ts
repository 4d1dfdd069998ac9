import { z } from "zod";

/** Hyperparameters that a user may fix. Those left out are tuned or have a default. */
export const transRevOptions = z.strictObject({
  dimensions: z.int().min(1).max(128).optional(),
  lambda: z.number().positive().optional(),
  mu: z.number().min(0).optional(),
  learningRate: z.number().positive().optional(),
  epochs: z.int().min(1).max(10_000).optional(),
  bigrams: z.boolean().optional(),
});
export type TransRevOptions = z.infer<typeof transRevOptions>;
