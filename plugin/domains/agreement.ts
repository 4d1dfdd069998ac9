import type { Result } from "../api/answers.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../view.js";
import { COMPARISON, type Comparison } from "./model.js";

function loadComparison(generation: Generation): Promise<Comparison> {
  return generation.whole(COMPARISON);
}

/** The domains, how far they agree and how well each answers requests, as measured by the reindex. */
export async function domains({ generation }: View): Promise<Result<"domains">> {
  return structuredClone({ domains: generation.manifest.domains, ...(await generation.once(loadComparison)) });
}
