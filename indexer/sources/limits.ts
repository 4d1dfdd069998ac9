/** The largest input that a reindex takes. */
export const INPUT_LIMITS = {
  /** Of reviews, of catalogue items and of documents, each. */
  rows: 5_000_000,
  /** Of one line, or of one row that spans lines, in UTF-16 code units. */
  lineLength: 8 * 2 ** 20,
  /** Unpacked bytes for each packed one, once past `gzipAllowance`. Review exports stay under 20. */
  gzipExpansion: 300,
  gzipAllowance: 32 * 2 ** 20,
  /** Of each source's rows. */
  badShare: 0.05,
} as const;

/** How many of this many rows may be bad. A lone bad row passes in all but the smallest sources. */
export function badRowsAllowed(rows: number): number {
  return Math.max(rows >= 5 ? 1 : 0, Math.floor(INPUT_LIMITS.badShare * rows));
}
