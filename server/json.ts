import { inSlices } from "../plugin/common/async.js";

/** About a millisecond's work, for predictions and for items with their reasons. */
const ENTRIES_AT_ONCE = { predictions: 1_000, items: 100 };

/** An answer as JSON. A long list in it is written a slice at a time, with other requests answered in between. */
export function toJson(answer: { generation: string }): string | Promise<Buffer> {
  const name = "predictions" in answer ? "predictions" : "items";
  const list = (answer as Partial<Record<string, unknown>>)[name];
  if (!Array.isArray(list) || list.length <= ENTRIES_AT_ONCE[name]) return JSON.stringify(answer);
  const opening = `${JSON.stringify({ ...answer, [name]: undefined }).slice(0, -1)},"${name}":[`;
  return inSlices(list.length, ENTRIES_AT_ONCE[name], (start, end) => [
    Buffer.from((start === 0 ? opening : ",") + JSON.stringify(list.slice(start, end)).slice(1, -1)),
  ]).then((slices) => Buffer.concat([...slices, Buffer.from("]}")]));
}
