import { RevectorError } from "../../../plugin/common/errors.js";

export type InputKind = "reviews" | "items" | "documents" | "events";

export const BATCH_ROWS = 1_000;

/** The largest input that a reindex takes. */
export const INPUT_LIMITS = {
  /** Of reviews, of catalogue items and of documents, each. */
  rows: 5_000_000,
  events: 50_000_000,
  /** Of one line, or of one row that spans lines, in UTF-16 code units. */
  lineLength: 8 * 2 ** 20,
  /** Unpacked bytes for each packed one, once past `gzipAllowance`. Review exports stay under 20. */
  gzipExpansion: 300,
  gzipAllowance: 32 * 2 ** 20,
  /** Of one Parquet row group, unpacked. */
  rowGroupBytes: 2 ** 30,
  /** Of each source's rows. */
  badShare: 0.05,
  repeatShare: 1 / 3,
} as const;

export function rowLimit(kind: InputKind): number {
  return kind === "events" ? INPUT_LIMITS.events : INPUT_LIMITS.rows;
}

/** How many of this many rows may be bad. A lone bad row passes in all but the smallest sources. */
export function badRowsAllowed(rows: number): number {
  return Math.max(rows >= 5 ? 1 : 0, Math.floor(INPUT_LIMITS.badShare * rows));
}

export type Fields = Record<string, unknown>;

/**
 * A class, because V8 would see the first rows kept as a sample, and from then on put every such object literal
 * straight into its old generation.
 */
export class FieldsRow {
  constructor(
    readonly line: number,
    readonly fields: Fields,
  ) {}
}

/** A row as its format gives it, or why it cannot be read. */
export type InputRow = FieldsRow | { line: number; problem: string };

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function toRow(line: number, value: unknown): InputRow {
  return isFields(value) ? new FieldsRow(line, value) : { line, problem: "is not an object with named fields" };
}

export function checkLength(length: number, path: string, line: number): void {
  if (length <= INPUT_LIMITS.lineLength) return;
  throw new RevectorError(
    "too-large",
    `${path}, line ${line}: the row is past the lineLength limit of ${INPUT_LIMITS.lineLength} characters. ` +
      "Shorten it, or check that the file has one row a line",
  );
}

/** Regroups text into blocks of whole lines. `nextLine` tells where the reader stands, should a line be too long. */
export async function* wholeLines(
  text: AsyncIterable<string>,
  path: string,
  nextLine: () => number,
): AsyncGenerator<string> {
  let rest = "";
  for await (const piece of text) {
    const end = piece.lastIndexOf("\n") + 1;
    checkLength(rest.length + (end ? piece.indexOf("\n") : piece.length), path, nextLine());
    if (end) yield rest + piece.slice(0, end);
    rest = end ? piece.slice(end) : rest + piece;
  }
  if (rest) yield `${rest}\n`;
}

/** Takes from a stream until `isEnough`, and returns that with a stream that still yields everything. */
export async function peek<Piece>(
  stream: AsyncGenerator<Piece>,
  isEnough: (head: Piece[]) => boolean,
): Promise<[head: Piece[], all: AsyncGenerator<Piece>]> {
  const head: Piece[] = [];
  while (!isEnough(head)) {
    const next = await stream.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all(): AsyncGenerator<Piece> {
    try {
      yield* head;
      yield* stream;
    } finally {
      await stream.return(undefined);
    }
  }
  return [head, all()];
}

export function totalLength(pieces: { length: number }[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}
