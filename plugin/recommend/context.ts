// Reads all that ranking needs for one call: the model, the links of the seed items and the trend.

import type { Call, Result } from "../api/operations.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { RevectorError } from "../common/errors.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../live/view.js";
import { INTERACTION, interactionsOf, type Profile, toProfile } from "../users/history.js";
import { LINKS, RANKING, TRENDS } from "./model.js";
import { Ranker } from "./ranker.js";
import { cartSeedsOf, seedsOf, type UserFeatures } from "./seeds.js";
import { withStandIns } from "./stand-ins.js";

export interface RankingContext {
  /** With the cart's items last. */
  profile: Profile;
  cart: readonly number[];
  ranker: Ranker;
  user: UserFeatures;
  /** The predicted rating. NaN when there is no rating model. */
  rate(item: number): number;
}

export function knownItem(catalogue: Catalogue, id: string): number {
  const item = catalogue.numberOf(id);
  if (item < 0) throw new RevectorError("not-found", `There is no item ${JSON.stringify(id)}.`);
  return item;
}

export async function loadRanker(generation: Generation): Promise<Ranker> {
  return Ranker.load(await generation.whole(RANKING));
}

/** The distinct known items of the call's cart. */
export function cartOf({ catalogue }: View, { cart }: { cart?: string[] }): number[] {
  return cart ? [...new Set(cart.map((id) => catalogue.numberOf(id)))].filter((item) => item >= 0) : [];
}

function withCart(profile: Profile, cart: readonly number[]): Profile {
  if (cart.length === 0) return profile;
  const entries = interactionsOf(profile);
  for (const item of cart) entries.push({ item, type: INTERACTION.cart, rating: Number.NaN, time: Number.NaN });
  return toProfile(entries, profile.taste);
}

/** `cart` holds distinct item numbers. A shop without a network for carts ranks one as the end of the history. */
export async function loadContext(view: View, history: Profile, cart: readonly number[] = []): Promise<RankingContext> {
  const { generation, rater } = view;
  const ranker = await generation.once(loadRanker);
  const { model, itemCount } = ranker;
  const profile = withCart(history, cart);
  const read = cart.length > 0 && model.networks.cart ? cartSeedsOf(cart, history, model) : seedsOf(profile, model);
  const { list, entries, day, live } = read;
  const seeds = read.seeds.every(({ item }) => item < itemCount)
    ? read.seeds
    : await withStandIns(view, read.seeds, itemCount);
  const seedItems = seeds.map(({ item }) => item);
  const [links, [trend]] = await Promise.all([generation.read(LINKS, seedItems), generation.read(TRENDS, [day])]);
  const rate = (item: number): number => (rater ? rater.rate(profile, item) : Number.NaN);
  return { profile, cart, ranker, user: { list, entries, seeds, day, live, links, trend }, rate };
}

/** Names the source of a ranking of these items. One that nothing in the history or the cart leads to is not personal. */
export function basisOf(
  { catalogue }: View,
  call: Partial<Pick<Call<"recommend">, "user" | "history">>,
  { cart, user: { entries, seeds, links } }: RankingContext,
  items: number[],
): Result<"recommend">["basis"] {
  const given = call.history && new Set(call.history.map(({ item }) => catalogue.numberOf(item)));
  const leads = (isFrom: (item: number) => boolean): boolean =>
    seeds.some(
      ({ item: seed, standsFor = seed }, index) =>
        isFrom(standsFor) && items.some((item) => links[index]?.items.includes(item)),
    ) || entries.some(({ item }) => isFrom(item) && items.includes(item));
  if (cart.length > 0 && leads((item) => cart.includes(item))) return "cart";
  if (leads((item) => !cart.includes(item) && !given?.has(item))) return call.user === undefined ? "session" : "user";
  return given && leads((item) => given.has(item)) ? "history" : "popular";
}
