import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { backup } from "../../indexer/backup/backup.js";
import { restore } from "../../indexer/backup/restore.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { rollback } from "../../indexer/publish/publish.js";
import { Engine } from "../../plugin/engine.js";
import { idsOf } from "../support/planted.js";
import { publishRows } from "../support/shop.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";
import { Model } from "./model.js";
import { skipPurges } from "./purge.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 2);
const FIRST_SEED = Number(process.env.PROPERTY_SEED ?? 0);
const STEPS = Number(process.env.PROPERTY_STEPS ?? 50);
const HOUR_MS = 3_600_000;
const [USERS, REVIEWED, ITEMS] = [
  ["ann", "bob"],
  ["mug", "jug"],
  ["cup", "pot", "pan"],
];
/** They keep the export and the catalogue from being empty. */
const FIXED = {
  reviews: [1, 3, 5].map((rating) => ({ user: `other-${rating}`, item: "tray", rating })),
  items: ["tray", ...REVIEWED].map((id) => ({ id, title: id })),
};

/** Drives a store and the model alike. The seed also decides which side gives ids, and the export's time zone. */
function shopFor(seed, firstStore) {
  const random = seededRandom(seed + 1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const [exportHasIds, apiHasIds, zone] = [seed % 2 === 0, seed % 4 < 2, [9, -5, 0][seed % 3] * HOUR_MS];
  const model = new Model();
  const [realNow, steps] = [Date.now, []];
  let [store, settings, engine, elapsed, count] = [firstStore, firstStore.fresh(), undefined, 0, 0];
  vi.spyOn(Date, "now").mockImplementation(() => realNow() + elapsed);

  const newText = () => `Opinion number ${++count}`;
  const newValue = (field) => (field === "title" ? `Name ${pick([1, 2, 3])}` : pick([1, 2, 3]));
  const newItem = () => ({ title: newValue("title"), ...(random() < 0.7 && { price: newValue("price") }) });

  /** Somebody's review of some item. Where the last one was deleted, they write another a day later. */
  function someReview() {
    const [user, item] = [pick(USERS), pick(REVIEWED)];
    const last = model.reviews.findLast((review) => review.user === user && review.item === item);
    if (last && !last.isDeleted) return last;
    if (last && (!last.wasErased || !exportHasIds)) last.row = undefined;
    elapsed += 24 * HOUR_MS;
    model.reviews.push({ id: `r${++count}`, user, item, time: Date.now(), answeredIds: new Set() });
    return model.reviews.at(-1);
  }

  async function post(text) {
    const review = someReview();
    const { id, user, item, time } = review;
    const row = { user, item, time, rating: 4, text: text ?? newText(), status: text ? "published" : "pending" };
    const { ids, accepted } = await engine.addReviews({ reviews: [{ ...row, ...(apiHasIds && { id }) }] });
    expect(accepted).toBe(text ? 1 : 0);
    review.answeredIds.add(ids[0]);
    model.post(review, text);
    return id;
  }

  function changeRow(change) {
    const review = someReview();
    review.row = change(review);
    return review.id;
  }

  async function publish() {
    const rows = model.reviews.flatMap(({ id, user, item, time, row }) => {
      const local = new Date(time + zone).toISOString().slice(0, 19);
      const status = row?.isSpam ? "spam" : "published";
      return row ? { ...(exportHasIds && { id }), user, item, rating: 4, text: row.text, time: local, status } : [];
    });
    const items = [...FIXED.items, ...[...model.catalogue].map(([id, fields]) => ({ id, ...fields }))];
    const options = { reviews: [...rows, ...FIXED.reviews], items, scale: { min: 1, max: 5 }, force: true };
    const { overrides } = await publishRows(settings, options);
    model.reindex();
    expect(overrides).toBe(model.overrides);
    engine ??= await Engine.open(settings);
  }

  const reviewsOf = async (item) => (await engine.nearestReviews({ user: "x", item, limit: 100 })).reviews;
  const actions = {
    post: () => post(newText()),
    postPending: () => apiHasIds && post(undefined),
    async deleteReview() {
      const review = someReview();
      const text = model.served().texts.get(review.id);
      const shown = (await reviewsOf(review.item)).find((each) => each.text === text);
      if (!shown) return "none";
      for (const id of new Set([shown.id, ...review.answeredIds])) await engine.deleteReview({ id });
      model.delete(review);
      return review.id;
    },
    async erase() {
      const user = pick(USERS);
      await engine.deleteUser({ user });
      for (const review of model.reviews.filter((each) => each.user === user && !each.isDeleted)) {
        model.delete(Object.assign(review, { wasErased: true }));
      }
      return user;
    },
    editRow: () => changeRow(() => ({ text: newText() })),
    exportPost: () => changeRow(({ row, write }) => (write?.text ? { text: write.text } : row)),
    markSpam: () => changeRow(({ row }) => row && { ...row, isSpam: true }),
    dropRow: () => changeRow((review) => void Object.assign(review, { droppedRow: review.row })),
    returnRow: () => changeRow(({ row, droppedRow }) => row ?? droppedRow),
    async put() {
      const [item, field] = [pick(ITEMS), pick(["title", "price", "price"])];
      const value = newValue(field);
      await engine.putItem({ item, fields: { [field]: value } });
      model.put(item, field, value);
      return `${item} ${field} ${value}`;
    },
    async deleteItem() {
      const item = pick(ITEMS);
      await engine.deleteItem({ item });
      model.deleteItem(item);
      return item;
    },
    editCatalogue() {
      const item = pick(ITEMS);
      if (random() < 0.3) model.catalogue.delete(item);
      else model.catalogue.set(item, { ...model.catalogue.get(item), ...newItem() });
      return `${item} ${JSON.stringify(model.catalogue.get(item))}`;
    },
    reindex: publish,
    async rollBack() {
      if (!model.canRollBack) return "none";
      await rollback(settings);
      model.rollBack();
    },
    async restart() {
      await engine.close();
      engine = await Engine.open(settings);
    },
    async move() {
      const file = join(scratchDirectory(), "backup");
      await backup({ ...settings, out: file });
      await engine.close();
      store = storesUnderTest[(storesUnderTest.indexOf(store) + 1) % storesUnderTest.length];
      [settings, engine] = [store.fresh(), undefined];
      await restore({ ...settings, file });
      model.move();
      await publish();
    },
  };
  const weights = { post: 6, editRow: 5, put: 6, editCatalogue: 4, reindex: 3, exportPost: 2, rollBack: 2 };
  const choices = Object.keys(actions).flatMap((name) => Array(weights[name] ?? 1).fill(name));

  async function compare() {
    await engine.refresh();
    const { texts, items, deleted } = model.served();
    const expected = model.reviews.filter(({ id }) => texts.has(id));
    const shown = (await Promise.all(REVIEWED.map(reviewsOf))).flat();
    expect(shown.map(({ text }) => text).sort()).toEqual([...texts.values()].sort());
    for (const user of USERS) {
      const reviewed = expected.filter((review) => review.user === user).map(({ item }) => item);
      expect(idsOf(await engine.history({ user })).sort()).toEqual(reviewed.sort());
    }
    const listed = (await engine.recommend({ limit: 100, explain: false })).items.filter(({ id }) =>
      ITEMS.includes(id),
    );
    const wanted = [...items].filter(([id, { isListed }]) => isListed && !deleted.has(id));
    expect(listed.map(({ id, title, attributes }) => [id, title, attributes?.price]).sort()).toEqual(
      wanted.map(([id, { title, price }]) => [id, title, price]).sort(),
    );
  }

  return async () => {
    try {
      for (const name of ["editRow", "editRow", "editCatalogue", "editCatalogue"])
        steps.push(`${name} ${actions[name]()}`);
      await publish();
      for (let step = 0; step < STEPS; step++) {
        const name = step === STEPS - 1 ? "reindex" : pick(choices);
        steps.push(name);
        steps[steps.length - 1] += ` ${(await actions[name]()) ?? ""}`;
        await compare();
      }
    } catch (error) {
      throw Object.assign(error, { message: `${error.message}\nafter ${steps.join(", ")}` });
    } finally {
      await engine?.close();
    }
  };
}

beforeEach(() => {
  skipPurges();
});
afterEach(() => vi.restoreAllMocks());

describe.each(storesUnderTest)("random writes, exports, rollbacks and moves, from the $name store", (store) => {
  const seeds = Array.from({ length: RUNS }, (_, index) => FIRST_SEED + index);
  test.for(seeds)("agree with the model (seed %i)", { timeout: 300_000 }, (seed) => shopFor(seed, store)());
});
