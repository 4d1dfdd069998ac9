import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import type { View } from "../view.js";
import { WORDS } from "./terms.js";

/** The commonest words and their vectors, for the paper's Figure 4. */
export async function words(view: View, { limit }: Request<"words">): Promise<Result<"words">> {
  const found: Result<"words">["words"] = [];
  for await (const [word, bytes] of view.generation.snapshot.scanRows(WORDS.name)) {
    const { embedded } = WORDS.decode(bytes);
    if (found.length === limit || word.includes(" ") || !embedded) break;
    const { reviews, rating, vector, rare } = embedded;
    if (!rare) found.push({ word, reviews, rating, vector: [...vector] });
  }
  return { words: found };
}
