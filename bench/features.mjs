export const BATCH = 1_000;

export const at = (list, turn) => list[turn % list.length];
export const pairsFrom = ({ pairs }, first, length) => Array.from({ length }, (_, place) => at(pairs, first + place));
export const post = (path) => (request) => ({ path, body: JSON.stringify(request) });
const part = encodeURIComponent;

function topTen(label, explain) {
  return {
    label,
    method: "recommend",
    request: ({ users }, turn) => ({ user: at(users, turn), explain }),
    http: ({ user }) => ({ path: `/v1/users/${part(user)}/recommendations?explain=${explain}` }),
  };
}

/** For each feature: the engine's method, its request at each turn, and the same request over HTTP. */
export const FEATURES = {
  predictions: {
    label: `Predictions, ${BATCH.toLocaleString("en")} pairs a call`,
    method: "predict",
    request: (cases, turn) => ({ pairs: pairsFrom(cases, turn * BATCH, BATCH) }),
    http: post("/v1/predictions"),
  },
  top10: topTen("Top-10", false),
  reasons: topTen("Top-10 with reasons", true),
  nearest: {
    label: "Nearest reviews, of all items",
    method: "nearestReviews",
    request: ({ pairs }, turn) => ({ ...at(pairs, turn), scope: "all" }),
    http: ({ user, item }) => ({ path: `/v1/users/${part(user)}/items/${part(item)}/reviews?scope=all` }),
  },
  search: {
    label: "Search, without reasons",
    method: "search",
    request: ({ queries }, turn) => ({ query: at(queries, turn).text, explain: false }),
    http: ({ query }) => ({ path: `/v1/search?explain=false&query=${part(query)}` }),
  },
  similar: {
    label: "Similar items",
    method: "similar",
    request: ({ items }, turn) => ({ item: at(items, turn) }),
    http: ({ item }) => ({ path: `/v1/items/${part(item)}/similar` }),
  },
  write: {
    label: "A live review",
    method: "addReviews",
    request: ({ pairs, hidden, queries }, turn) => ({
      reviews: [
        { ...at(pairs, turn), rating: at(hidden, turn).rating, text: at(queries, turn)?.text, time: Date.now() },
      ],
    }),
    http: post("/v1/reviews"),
  },
};
