import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { file, read } from "./files.js";

const parquet = (options: Parameters<typeof parquetWriteBuffer>[0]) => new Uint8Array(parquetWriteBuffer(options));
const columnsOf = (columns: Record<string, unknown[]>) =>
  Object.entries(columns).map(([name, data]) => ({ name, data }));
const optional = { repetition_type: "OPTIONAL" } as const;

test("reviews keep their 64-bit and decimal ids, times and gaps, across row groups", async () => {
  const [long, count] = [2n ** 62n + 1n, 2_500];
  const column = (value: (row: number) => unknown) => Array.from({ length: count }, (_, row) => value(row));
  const content = parquet({
    rowGroupSize: 1_200,
    schema: [
      { name: "root", num_children: 5 },
      { name: "user_id", type: "INT64", ...optional },
      {
        name: "item_id",
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: 16,
        converted_type: "DECIMAL",
        precision: 38,
        scale: 0,
        ...optional,
      },
      { name: "rating", type: "INT64", ...optional },
      { name: "time", type: "INT64", converted_type: "TIMESTAMP_MICROS", ...optional },
      { name: "text", type: "BYTE_ARRAY", converted_type: "UTF8", ...optional },
    ],
    columnData: columnsOf({
      user_id: column((row) => long + BigInt(row)),
      item_id: column(() => long),
      rating: column((row) => BigInt(1 + (row % 5))),
      time: column(() => new Date("2024-03-01T10:00:00Z")),
      text: column((row) => (row % 2 ? "Très bien" : null)),
    }),
  });
  const { reviews } = await read({ reviews: [file(content)] });
  expect(reviews).toHaveLength(count);
  expect(reviews.at(-1)).toEqual({
    user: String(long + 2_499n),
    item: String(long),
    rating: 5,
    text: "Très bien",
    time: "2024-03-01T10:00:00.000Z",
  });
});

test("a catalogue keeps its decimals, floats and nested columns", async () => {
  const content = parquet({
    schema: [
      { name: "root", num_children: 4 },
      { name: "id", type: "INT32", ...optional },
      { name: "price", type: "INT64", converted_type: "DECIMAL", precision: 10, scale: 2, ...optional },
      { name: "weight", type: "FLOAT", ...optional },
      { name: "brand", num_children: 1, ...optional },
      { name: "name", type: "BYTE_ARRAY", converted_type: "UTF8", ...optional },
    ],
    columnData: columnsOf({ id: [1], price: [19.99], weight: [0.1], brand: [{ name: "Acme" }] }),
  });
  expect((await read({ items: [file(content)] })).items[0].attributes).toEqual({
    price: 19.99,
    weight: 0.1,
    "brand.name": "Acme",
  });
});

test("a file that is cut short is refused by name", async () => {
  const content = parquet({ columnData: columnsOf({ item: ["a"], rating: [5] }) });
  await expect(read({ reviews: [file(content.slice(0, -9), "cut.parquet")] })).rejects.toThrow(
    /cut.parquet: its Parquet data/,
  );
});
