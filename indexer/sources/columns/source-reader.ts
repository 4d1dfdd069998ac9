import { rowsOfFile, rowsOfSequence } from "../formats/formats.js";
import { type Fields, type InputRow, peek, rowLimit, totalLength } from "../formats/row.js";
import { BadCell } from "./cells.js";
import type { Platform, Schema } from "./fields.js";
import type { Inputs, NamedRows, ReadOptions, Source } from "./inputs.js";
import { checkForecast } from "./limits.js";
import { type IsKnownValue, Mapping } from "./mapping.js";
import { RowCounter } from "./report.js";

const SAMPLE_ROWS = 1_000;
const PROGRESS_ROWS = 100_000;
const FORECAST_ROWS = 100_000;

/** What the readers of one reindex share. */
export interface ReadContext {
  inputs: Inputs;
  options: ReadOptions;
  counters: RowCounter[];
}

/** One source, with its columns mapped and its rows accounted for. */
export class SourceReader<F extends string, P extends Platform<F> = Platform<F>> {
  readonly counter: RowCounter;
  readonly mapping: Mapping<F, P>;
  private readonly named?: NamedRows;
  private readonly batches: AsyncGenerator<InputRow[]>;

  constructor(
    private readonly context: ReadContext,
    schema: Schema<F, P>,
    private readonly source: Source,
    isKnownValue: IsKnownValue<F> = () => false,
  ) {
    const { inputs, counters } = context;
    const { kind } = schema;
    const index = counters.filter((counter) => counter.kind === kind).length + 1;
    this.named = typeof source !== "string" && "rows" in source ? source : undefined;
    const name = typeof source === "string" ? source : (this.named?.name ?? `${kind} source ${index}`);
    const platforms = this.named?.verbatim ? [] : schema.platforms;
    this.counter = new RowCounter(name, kind);
    this.mapping = new Mapping({ ...schema, platforms }, name, inputs.columns ?? {}, isKnownValue);
    this.counter.columns = this.mapping.columns as Record<string, string>;
    counters.push(this.counter);
    this.batches =
      typeof source === "string"
        ? rowsOfFile(source, {
            kind,
            encoding: inputs.encoding,
            onEncoding: (encoding) => {
              this.counter.encoding = encoding;
            },
            isKnown: (column) => this.mapping.isKnown(column),
            layouts: platforms.flatMap(({ layouts = [] }) => layouts),
          })
        : rowsOfSequence("rows" in source ? source.rows : source);
  }

  /**
   * Calls `take` for each row. It may throw a `BadCell`, before it has kept anything of the row. `held` tells how many
   * rows count towards the limit so far.
   */
  async each(held: () => number, take: (fields: Fields, line: number) => void): Promise<void> {
    const { counter, mapping } = this;
    const { signal, progress } = this.context.options;
    signal?.throwIfAborted();
    progress?.(`Reading ${counter.name}`);
    const [head, batches] = await peek(this.batches, (first) => signal?.aborted || totalLength(first) >= SAMPLE_ROWS);
    try {
      const sample = head.flat().slice(0, SAMPLE_ROWS);
      mapping.start(sample.flatMap((row) => ("fields" in row ? [row.fields] : [])));
      await this.named?.checkOmitted?.((column) => mapping.wants(column));
      mapping.checkRequired();
      counter.platform = mapping.platform?.name;
      const before = held();
      let [rows, isLengthChecked] = [0, this.context.inputs.force];
      for await (const batch of batches) {
        signal?.throwIfAborted();
        for (const row of batch) {
          if (++counter.read % PROGRESS_ROWS === 0) progress?.(`Read ${counter.read.toLocaleString("en")} rows`);
          this.readRow(row, take);
        }
        rows += batch.length;
        if (!isLengthChecked && rows >= FORECAST_ROWS) {
          const lines = { firstLine: sample[0].line, lastLine: batch[batch.length - 1].line };
          await checkForecast(this.source, counter.name, counter.kind, { rows, ...lines, before, after: held() });
          isLengthChecked = true;
        }
        // Past this many bad rows, no source of a size that can be read would pass.
        counter.check(Math.max(counter.read, rowLimit(counter.kind)));
      }
    } finally {
      await this.batches.return(undefined);
    }
    mapping.finish();
    counter.check();
  }

  /** Gives one row to `take`, and counts it as bad if that throws a `BadCell`. */
  readRow(row: InputRow, take: (fields: Fields, line: number) => void): void {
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
