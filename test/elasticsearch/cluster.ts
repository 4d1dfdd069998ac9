import { buffer } from "node:stream/consumers";
import { describe } from "vitest";
import { listening } from "../support/http.js";
import { elasticsearchUrl, storesUnderTest } from "../support/stores.js";

export const onElasticsearch = describe.skipIf(!elasticsearchUrl);

export const fresh = () => storesUnderTest.find(({ name }) => name === "elasticsearch").fresh();

/** A request to the node, past Revector. */
export async function call(method, path, body?) {
  const response = await fetch(`${elasticsearchUrl}/${path}`, {
    method,
    headers: { "content-type": "application/json" },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
  return answer;
}

/**
 * Stands in front of the real node, to make it misbehave. `meddle` gets each request with a function that passes it
 * on, and returns the answer, or nothing to cut the connection.
 */
export async function proxy() {
  const front = { url: "", meddle: (request, pass) => pass(request) };
  const pass = async ({ method, path, body }) => {
    const response = await fetch(elasticsearchUrl + path, {
      method,
      headers: { "content-type": "application/json" },
      body: body || undefined,
    });
    return { status: response.status, json: await response.json() };
  };
  front.url = await listening(async (request, response) => {
    const body = (await buffer(request)).toString();
    const answer = await front.meddle({ method: request.method, path: request.url, body }, pass);
    if (!answer) return response.destroy();
    response.writeHead(answer.status, { "content-type": "application/json", "x-elastic-product": "Elasticsearch" });
    response.end(JSON.stringify(answer.json));
  });
  return front;
}

/** Keeps every second document of a bulk request from the node, and answers for it with `verdict`. */
export async function withholding(request, pass, verdict) {
  const operations = request.body.match(/.+\n.+\n/g);
  const { json } = await pass({ ...request, body: operations.filter((_, position) => position % 2 === 0).join("") });
  const items = operations.map((_, position) => (position % 2 === 0 ? json.items[position / 2] : { index: verdict }));
  return { status: 200, json: { items } };
}
