import { RevectorError, reindex } from "../../dist/index.js";

function* ratings(count) {
  for (let row = 0; row < count; row++) yield { user: `u${row >> 3}`, item: `i${row % 9973}`, rating: 1 + (row % 5) };
}

/** What a reindex says to this many rows, or nothing if it takes them. */
export default async function refusal({ dataDir, rows }) {
  const startedAt = performance.now();
  const message = await reindex({ dataDir, reviews: [ratings(rows)] }).then(
    () => undefined,
    (error) => (error instanceof RevectorError ? error.message : Promise.reject(error)),
  );
  return { message, seconds: (performance.now() - startedAt) / 1000 };
}
