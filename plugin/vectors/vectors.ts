// Gives the vector that a shop's own kNN query needs, with the index and the field to search.

import type { Call, Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import { spaceName, spaceOf } from "../domains/spaces.js";
import { REVIEW_SPACE } from "../explain/tables.js";
import type { View } from "../live/view.js";
import { normalise } from "../numeric/vectors.js";
import { raterOf } from "../ratings/rater.js";
import { cartOf, knownItem, loadContext } from "../recommend/context.js";
import { storedVectors } from "../recommend/text-neighbours.js";
import { textVector } from "../search/stored-index.js";

/** The mean of the vectors of the cart's items, or else of the liked items of the history, the latest weighing most. */
async function meanVector(view: View, call: Call<"vectors">, space: number): Promise<Float32Array | undefined> {
  const cart = cartOf(view, call);
  const seeds =
    cart.length > 0
      ? cart.map((item) => ({ item, weight: 1 }))
      : (await loadContext(view, await view.profileOf(call))).user.seeds.filter(({ liking }) => liking === 1);
  const vectors = await storedVectors(
    view,
    seeds.map(({ item }) => item),
    space,
  );
  let sum: Float32Array | undefined;
  for (const [index, vector] of vectors.entries()) {
    if (!vector) continue;
    sum ??= new Float32Array(vector.length);
    for (let at = 0; at < sum.length; at++) sum[at] += seeds[index].weight * vector[at];
  }
  return sum && normalise(sum) > 0 ? sum : undefined;
}

/** An item that came after the reindex stands where its title and description do. */
async function itemVector(view: View, id: string, space: number): Promise<Float32Array | undefined> {
  const item = knownItem(view.catalogue, id);
  const [stored] = await storedVectors(view, [item], space);
  const added = view.catalogue.rewritten.get(item);
  return stored ?? (added && (await textVector(view, `${added.title ?? ""}\n${added.description ?? ""}`, space)));
}

function answer({ generation }: View, space: string, vector: Float32Array): Result<"vectors"> {
  const { readable, spaceNames } = generation.snapshot;
  if (!spaceNames.includes(space)) throw new RevectorError("no-model", "This generation has no such vectors.");
  return { ...readable?.fieldOf(space), vector: Array.from(vector) };
}

export async function vectors(view: View, call: Call<"vectors">): Promise<Result<"vectors">> {
  const { query, item, cart, domain } = call;
  const hasUser = (call.user ?? call.session ?? call.history) !== undefined;
  const subjects = [query, item, cart].filter((subject) => subject !== undefined).length;
  if (subjects > 1 || (subjects === 0 && !hasUser) || (query !== undefined && hasUser))
    throw new RevectorError(
      "invalid",
      "Give one of: a query, an item, a cart, a user or history, or a user and an item.",
    );
  if (item !== undefined && hasUser) {
    if (domain !== undefined) throw new RevectorError("invalid", "domain: an expected review has none.");
    const expected = raterOf(view).expectedReview(await view.profileOf(call), knownItem(view.catalogue, item));
    return answer(view, REVIEW_SPACE, expected);
  }

  const space = spaceOf(view.generation.manifest, domain);
  const found = (vector: Float32Array | undefined, lack: string): Result<"vectors"> => {
    if (vector?.some((value) => value !== 0)) return answer(view, spaceName(space), vector);
    throw new RevectorError(
      "not-found",
      `${lack}${domain === undefined ? "" : " in this domain"}, so there is no vector.`,
    );
  };
  if (query !== undefined) return found(await textVector(view, query, space), "No word of the query is known");
  if (item !== undefined) return found(await itemVector(view, item, space), "The item has no known text");
  return found(await meanVector(view, call, space), "No item of the cart or the history has text");
}
