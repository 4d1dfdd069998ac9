/** The size of the largest call. Lengths are in UTF-16 code units. */
export const LIMITS = {
  bodyBytes: 4 * 2 ** 20,
  pairs: 10_000,
  reviewsPerBatch: 1_000,
  idsPerList: 10_000,
  history: 1_000,
  hits: 1_000,
  idLength: 512,
  queryLength: 20_000,
  textLength: 100_000,
  attributesPerItem: 200,
  limit: 500,
  offset: 10_000,
  nesting: 8,
  filterConditions: 100,
} as const;
