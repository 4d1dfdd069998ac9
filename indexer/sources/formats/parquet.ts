import { setImmediate } from "node:timers/promises";
import { asyncBufferFromFile, parquetMetadataAsync, parquetScan, parquetSchema, type SchemaElement } from "hyparquet";
import { compressors, decompressLz4Raw } from "hyparquet-compressors";
import { RevectorError } from "../../../plugin/common/errors.js";
import { BATCH_ROWS, type Fields, INPUT_LIMITS, type InputRow } from "./row.js";

/** The library's LZ4 fails on the empty page of a column that has only nulls. */
const DECOMPRESSORS = {
  ...compressors,
  LZ4_RAW: (input: Uint8Array, length: number) => (length > 0 ? decompressLz4Raw(input, length) : new Uint8Array()),
};

type Convert = (value: unknown) => unknown;

function wholeNumber(value: unknown): unknown {
  if (!(value instanceof Uint8Array)) return value;
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString("hex")}`));
}

/** Corrects what the library makes of a column. It may change `element`, which the library reads later. */
function converterOf(element: SchemaElement): Convert | undefined {
  // A single-precision 19.99 would otherwise be 19.989999771118164.
  if (element.type === "FLOAT") return (value) => (typeof value === "number" ? Number(value.toPrecision(7)) : value);
  if (element.converted_type !== "DECIMAL" || element.scale || element.type === "BYTE_ARRAY") return undefined;
  // Warehouses write ids as DECIMAL(38, 0), which the library would round to a double.
  element.converted_type = undefined;
  element.logical_type = undefined;
  return wholeNumber;
}

async function* readGroups(path: string): AsyncGenerator<InputRow[]> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  if (metadata.row_groups.some((group) => group.total_byte_size > INPUT_LIMITS.rowGroupBytes)) {
    throw new RevectorError(
      "too-large",
      `${path} is past the rowGroupBytes limit of ${INPUT_LIMITS.rowGroupBytes}. Export it with smaller row groups`,
    );
  }
  const columns = parquetSchema(metadata).children.map(({ element }) => ({
    name: element.name,
    convert: converterOf(element),
  }));
  const scan = await parquetScan({ file, metadata, compressors: DECOMPRESSORS });
  for (const { rowStart, rowEnd } of scan.ranges) {
    const data: ArrayLike<unknown>[] = [];
    for (const { name } of columns) data.push(await scan.readColumn({ column: name, rowStart, rowEnd }));
    for (let first = rowStart; first < rowEnd; first += BATCH_ROWS) {
      yield Array.from({ length: Math.min(BATCH_ROWS, rowEnd - first) }, (_, offset) => {
        const fields: Fields = {};
        for (const [index, { name, convert }] of columns.entries()) {
          const value = data[index][first - rowStart + offset];
          fields[name] = convert ? convert(value) : value;
        }
        return { line: first + offset + 1, fields };
      });
      await setImmediate();
    }
  }
}

export async function countRows(path: string): Promise<number> {
  return Number((await parquetMetadataAsync(await asyncBufferFromFile(path))).num_rows);
}

/** The rows of a Parquet file. One row group is in memory at a time. */
export async function* parquetRows(path: string): AsyncGenerator<InputRow[]> {
  try {
    yield* readGroups(path);
  } catch (cause) {
    if (cause instanceof RevectorError) throw cause;
    const problem = `its Parquet data is damaged, cut short or of an unknown kind (${(cause as Error).message})`;
    throw new RevectorError("invalid", `Cannot read ${path}: ${problem}. Export or copy it again`, { cause });
  }
}
