import type { z } from "zod";
import { attributeOperations } from "./attributes.js";
import { eventOperations } from "./events.js";
import { explainOperations } from "./explain.js";
import { inspectOperations } from "./inspect.js";
import { ratingsOperations } from "./ratings.js";
import { recommendOperations } from "./recommend.js";
import { searchOperations } from "./search.js";
import { vectorOperations } from "./vectors.js";
import { writeOperations } from "./write.js";

/** Every call that the engine answers, by the name of its method. */
export const operations = {
  ...recommendOperations,
  ...searchOperations,
  ...vectorOperations,
  ...ratingsOperations,
  ...explainOperations,
  ...writeOperations,
  ...eventOperations,
  ...inspectOperations,
  ...attributeOperations,
};

export type Operation = keyof typeof operations;
/** What a caller passes. */
export type Input<Name extends Operation> = z.input<(typeof operations)[Name]["input"]>;
/** The same once it is checked, with defaults filled in. */
export type Call<Name extends Operation> = z.output<(typeof operations)[Name]["input"]>;
export type Answer<Name extends Operation> = z.infer<(typeof operations)[Name]["answer"]>;
/** An answer as a feature computes it, before the engine names the generation. */
export type Result<Name extends Operation> = Omit<Answer<Name>, "generation">;
