import { stat } from "node:fs/promises";
import { RevectorError } from "../../../plugin/common/errors.js";
import { textOf } from "../formats/file.js";
import { rowsOfSequence, rowsOfText } from "../formats/formats.js";
import { type Fields, INPUT_LIMITS, type InputKind, type InputRow, peek, totalLength } from "../formats/row.js";
import { BadCell } from "./cells.js";
import type { Inputs, ReadOptions, Source } from "./inputs.js";
import { Mapping } from "./mapping.js";
import { RowCounter } from "./report.js";

const SAMPLE_ROWS = 1_000;
const PROGRESS_ROWS = 100_000;

/** What the readers of one reindex share. */
export interface ReadContext {
  inputs: Inputs;
  options: ReadOptions;
  counters: RowCounter[];
}

export function checkCount(count: number, kind: InputKind): void {
  if (count <= INPUT_LIMITS.rows) return;
  throw new RevectorError(
    "too-large",
    `The input is past the limit of ${INPUT_LIMITS.rows.toLocaleString("en")} ${kind}. ` +
      "Leave out the oldest, or index each part of the shop apart",
  );
}

/** One source, with its columns mapped and its rows accounted for. */
export class SourceReader<K extends InputKind> {
  readonly counter: RowCounter;
  readonly mapping: Mapping<K>;
  private readonly startedAt = Date.now();
  private readonly batches: AsyncGenerator<InputRow[]>;

  constructor(
    private readonly context: ReadContext,
    kind: K,
    private readonly source: Source,
    isListed: (item: string) => boolean = () => false,
  ) {
    const { inputs, counters } = context;
    const index = counters.filter((counter) => counter.kind === kind).length + 1;
    const isNamed = typeof source !== "string" && "rows" in source;
    const name = typeof source === "string" ? source : isNamed ? source.name : `${kind} source ${index}`;
    this.counter = new RowCounter(name, kind);
    this.mapping = new Mapping(kind, name, inputs.columns ?? {}, isListed);
    this.counter.columns = this.mapping.columns as Record<string, string>;
    counters.push(this.counter);
    if (typeof source === "string") {
      const text = textOf(source, inputs.encoding, (encoding) => {
        this.counter.encoding = encoding;
      });
      this.batches = rowsOfText(text, source, kind, (column) => this.mapping.isKnown(column));
    } else this.batches = rowsOfSequence(isNamed ? source.rows : source);
  }

  /** Calls `take` for each row. It may throw a `BadCell`, before it has kept anything of the row. */
  async each(take: (fields: Fields, line: number) => void): Promise<void> {
    const { counter, mapping } = this;
    const { signal, progress } = this.context.options;
    signal?.throwIfAborted();
    progress?.(`Reading ${counter.name}`);
    const [head, batches] = await peek(this.batches, (first) => signal?.aborted || totalLength(first) >= SAMPLE_ROWS);
    try {
      const sample = head.flat().slice(0, SAMPLE_ROWS);
      mapping.start(sample.flatMap((row) => ("fields" in row ? [row.fields] : [])));
      for await (const batch of batches) {
        signal?.throwIfAborted();
        for (const row of batch) {
          if (++counter.read % PROGRESS_ROWS === 0) progress?.(`Read ${counter.read.toLocaleString("en")} rows`);
          this.readRow(row, take);
        }
        // Past this many bad rows, no source of a size that can be read would pass.
        counter.check(Math.max(counter.read, INPUT_LIMITS.rows));
      }
    } finally {
      await this.batches.return(undefined);
    }
    mapping.finish();
    counter.check();
  }

  /** A file's modification time in ms, or for other sources the time when this reader was made. */
  async savedAt(): Promise<number> {
    return typeof this.source === "string" ? Math.floor((await stat(this.source)).mtimeMs) : this.startedAt;
  }

  private readRow(row: InputRow, take: (fields: Fields, line: number) => void): void {
    if ("problem" in row) {
      this.counter.bad(row.line, row.problem);
      return;
    }
    try {
      this.mapping.follow(row.fields);
      take(row.fields, row.line);
    } catch (error) {
      if (!(error instanceof BadCell)) throw error;
      this.counter.bad(row.line, error.problem, error.field);
    }
  }
}
