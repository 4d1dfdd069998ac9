// What the API reference fills in for a call that only reads.

export const EXAMPLE_ITEM = "ITEM_ID";
export const EXAMPLE_QUERY = "ITEM_TITLE";

/** For parameters that a call requires, by name. */
const REQUIRED: Record<string, unknown> = {
  item: EXAMPLE_ITEM,
  user: "USER_ID",
  items: [{ id: EXAMPLE_ITEM, score: 1 }],
  pairs: [{ user: "USER_ID", item: EXAMPLE_ITEM }],
  text: "Not good at all",
};
/** Of the optional parameters, the first of these that a call takes is filled in. */
const USUAL: Record<string, unknown> = { query: EXAMPLE_QUERY, history: [EXAMPLE_ITEM] };

export function callExamples(parameters: string[], required: string[]): Record<string, unknown> {
  const usual = Object.entries(USUAL).find(([name]) => parameters.includes(name));
  return Object.fromEntries([...required.map((name) => [name, REQUIRED[name]]), ...(usual ? [usual] : [])]);
}
