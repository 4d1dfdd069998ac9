// The API reference: Swagger UI, set up so that each reading call answers as it is pre-filled.

import { ROUTES } from "../routes.js";
import { EXAMPLE_ITEM, EXAMPLE_QUERY } from "./examples.js";

declare const SwaggerUIBundle: (options: object) => void;

interface Parameter {
  description?: string;
  content?: object;
}
interface Sent {
  method?: string;
  url: string;
  body?: string;
  headers: Record<string, string>;
}

/** Swagger UI fills a JSON parameter with made-up values. As text, it starts empty. */
function asText({ content, ...parameter }: Parameter): object {
  if (!content) return parameter;
  return { ...parameter, schema: { type: "string" }, description: `Written as JSON. ${parameter.description ?? ""}` };
}

function onlyReads({ method, url }: Sent): boolean {
  const routes = Object.values(ROUTES).flat();
  return (
    method === "GET" ||
    routes.some((route) => route.needs === "read" && route.method === method && url.endsWith(route.path))
  );
}

/** The OpenAPI document is public, so its examples are placeholders. This looks up a real item with the call's key. */
async function withRealItem(sent: Sent): Promise<Sent> {
  // Trusted input: the paths of the API.
  const placeholders = new RegExp(`${EXAMPLE_ITEM}|${EXAMPLE_QUERY}`, "g");
  if (!onlyReads(sent) || !`${sent.url} ${sent.body}`.match(placeholders)) return sent;
  const answer = await fetch("v1/search?limit=1", { headers: sent.headers }).catch(() => undefined);
  const [item] = answer?.ok ? (await answer.json()).items : [];
  if (!item) return sent;
  const real = (placeholder: string): string => (placeholder === EXAMPLE_QUERY && item.title) || item.id;
  sent.url = sent.url.replace(placeholders, (found) => encodeURIComponent(real(found)));
  sent.body &&= sent.body.replace(placeholders, (found) => JSON.stringify(real(found)).slice(1, -1));
  return sent;
}

const spec = JSON.parse(await (await fetch("openapi.json")).text(), (name, value) =>
  name === "parameters" && Array.isArray(value) ? value.map(asText) : value,
);
spec.servers = [{ url: new URL(".", location.href).href.slice(0, -1) }];
spec.info.description += `.\n\nIn a call that reads, \`${EXAMPLE_ITEM}\` and \`${EXAMPLE_QUERY}\` stand for an item of your shop.`;

SwaggerUIBundle({ spec, dom_id: "#docs", validatorUrl: null, requestInterceptor: withRealItem });
