import { TextColumnBuilder } from "../../indexer/corpus/text-column.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { trainRatings } from "../../indexer/train/ratings/train.js";
import { Generation } from "../../plugin/generation/generation.js";
import { loadRater } from "../../plugin/ratings/rater.js";

/** Runs each task in this thread, which is quicker for small sets. */
export const inline = { run: async (task, input) => task.run(input) };

/** Rows are `{ user, item, rating, title?, text?, time? }` with users and items already numbered. */
export function corpusOf(rows, scale = { min: 1, max: 5 }) {
  const texts = (field) => {
    const builder = new TextColumnBuilder();
    for (const row of rows) builder.push(row[field] ?? "");
    return builder.build();
  };
  const ids = (field) =>
    Array.from({ length: rows.reduce((most, row) => Math.max(most, row[field] + 1), 0) }, (_, n) => `${n}`);
  const reviews = {
    count: rows.length,
    user: Int32Array.from(rows, ({ user }) => user),
    item: Int32Array.from(rows, ({ item }) => item),
    rating: Float64Array.from(rows, ({ rating }) => rating),
    time: Float64Array.from(rows, ({ time }) => time ?? Number.NaN),
    id: texts("id"),
    title: texts("title"),
    text: texts("text"),
  };
  return { users: ids("user"), items: ids("item").map((id) => ({ id })), reviews, scale };
}

/** Trains on rows, and loads the result from its stored bytes. */
export async function train(rows, { scale = undefined, workers = inline, seed = 1, ...options } = {}) {
  const trained = await trainRatings(corpusOf(rows, scale), { seed, workers, progress() {} }, options);
  const tables = new Map(
    Object.entries(trained.tables).map(([name, all]) => [
      name,
      new Map(Array.from(all, ([key, bytes]) => [key, Buffer.from(bytes)])),
    ]),
  );
  const generation = new Generation({
    manifest: { counts: { users: 0, reviews: rows.length } },
    rows: async (table, keys) => keys.map((key) => tables.get(table).get(key)),
    scanRows: (table) => tables.get(table),
  });
  const rater = await loadRater(generation);
  const reviewsOf = (user) => rows.filter((row) => row.user === user).map((row) => ({ title: "", text: "", ...row }));
  const profileOf = (user) => {
    const own = user < 0 ? [] : reviewsOf(user);
    const [items, ratings] = [own.map(({ item }) => item), own.map(({ rating }) => rating)];
    return { items, ratings, times: [], taste: own.length > 0 ? trained.taste(user) : undefined };
  };
  const predict = async (pairs, model) => pairs.map(({ user, item }) => rater.rate(profileOf(user), item, model));
  const reads = async (text) => (await rater.read([{ title: "", text }]))[0].rating;
  return { trained, tables, generation, rater, reviewsOf, profileOf, predict, reads };
}

const TITLES = [
  ["terrible", "not good", "très mauvais"],
  ["bad", "not good", "poor"],
  ["average", "okay"],
  ["good", "not bad", "fine"],
  ["excellent", "good", "très bien"],
];

/**
 * Items come in series of six, and a user reviews five from each of two. A rating is the user's generosity plus the
 * item's quality plus, times `loyalty`, what the user thinks of that series. The sixth items are `hidden`.
 */
export function plantedRatings({ users = 300, loyalty = 1 } = {}) {
  const series = 12;
  const random = seededRandom(1);
  const around = () => 2 * random() - 1;
  const qualities = Array.from({ length: 6 * series }, around);
  const [rows, hidden] = [[], []];
  for (let user = 0; user < users; user++) {
    const generosity = around();
    const first = Math.floor(random() * series);
    for (const own of [first, (first + 1 + Math.floor(random() * (series - 1))) % series]) {
      const liking = loyalty * around();
      const left = Math.floor(6 * random());
      for (let part = 0; part < 6; part++) {
        const item = 6 * own + part;
        const rating = Math.min(5, Math.max(1, Math.round(3 + generosity + qualities[item] + liking + around() / 2)));
        const titles = TITLES[rating - 1];
        (part === left ? hidden : rows).push({
          user,
          item,
          rating,
          title: titles[Math.floor(random() * titles.length)],
        });
      }
    }
  }
  return { rows, hidden };
}

export function meanSquaredError(predicted, pairs) {
  return pairs.reduce((sum, { rating }, index) => sum + (predicted[index] - rating) ** 2, 0) / pairs.length;
}
