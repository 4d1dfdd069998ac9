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
/** For parameters that are worth showing even where they are optional. */
const USUAL: Record<string, unknown> = { query: EXAMPLE_QUERY, history: [EXAMPLE_ITEM] };

export function exampleOf(name: string, isRequired: boolean): unknown {
  return USUAL[name] ?? (isRequired ? REQUIRED[name] : undefined);
}
