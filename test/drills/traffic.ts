import { generateShop } from "../../cli/demo/shop.js";
import { writeLines } from "../support/cli.js";

/** A synthetic shop as files, and the flags that name them. */
export function shopFlags(reviews) {
  return Object.entries(generateShop({ seed: 1, reviews })).flatMap(([kind, rows]) => [`--${kind}`, writeLines(rows)]);
}

/** Resolves to the answer, and rejects unless its status is 2xx. */
export async function ask(url, method, path, body = undefined) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url + path, { method, ...(body && { headers, body: JSON.stringify(body) }) });
  const text = await response.text();
  if (!response.ok) throw Object.assign(new Error(`${method} ${path}: ${response.status} ${text}`), { answered: true });
  return response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
}
