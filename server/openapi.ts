import { createRequire } from "node:module";
import { z } from "zod";
import { operations } from "../plugin/api/operations.js";
import { callExamples } from "./inspector/examples.js";
import { PROBLEM_TYPE, problemSchema } from "./problems.js";
import { queryParameters } from "./query.js";
import { hasBody, pathParameters, ROUTES, type Route } from "./routes.js";

type Schema = z.core.JSONSchema.BaseSchema;
/** Turns a validating schema into JSON Schema. */
type Convert = (schema: z.ZodType, io: "input" | "output") => Schema;

const PROBLEM = {
  description: "The call was refused or failed",
  content: { [PROBLEM_TYPE]: { schema: { $ref: "#/components/schemas/Problem" } } },
};

/** The OpenAPI 3.1 document, from the route table and the schemas that validate requests. */
export function describeApi(): object {
  const schemas: Record<string, unknown> = {};
  const convert: Convert = (schema, io) => {
    const text = JSON.stringify(z.toJSONSchema(schema, { io })).replaceAll('"#/$defs/', '"#/components/schemas/');
    const { $schema: _dialect, $defs, ...converted } = JSON.parse(text);
    Object.assign(schemas, $defs);
    return converted;
  };
  schemas.Problem = convert(problemSchema, "output");

  const paths: Record<string, object> = {};
  const named = new Set<string>();
  for (const [tag, routes] of Object.entries(ROUTES)) {
    for (const route of routes) {
      const path = route.path.replace(/:(\w+)/g, "{$1}");
      const operationId = named.has(route.operation) ? `${route.operation}WithBody` : route.operation;
      named.add(operationId);
      const operation = { operationId, tags: [tag], ...describeRoute(route, convert) };
      paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation };
    }
  }

  const { version, description, license } = createRequire(import.meta.url)("revector/package.json");
  return {
    openapi: "3.1.0",
    info: { title: "Revector", version, description, license: { name: license, identifier: license } },
    // Relative to this document, so it holds under any mount path and behind a proxy.
    servers: [{ url: "." }],
    security: [{ bearer: [] }, { header: [] }],
    paths: {
      ...paths,
      "/healthz": service("health", "Tell that the process is up", "application/json", []),
      "/readyz": service("readiness", "Tell whether a generation can be served", "application/json", []),
      "/metrics": service("metrics", "Report Prometheus metrics", "text/plain"),
      "/openapi.json": service("openapi", "Describe the API", "application/json", []),
    },
    components: {
      schemas,
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        header: { type: "apiKey", in: "header", name: "X-API-Key" },
      },
    },
  };
}

function describeRoute(route: Route, convert: Convert): object {
  const request = convert(operations[route.operation].input, "input");
  const field = (name: string): Schema => request.properties?.[name] as Schema;
  const required = [...pathParameters(route), ...(request.required ?? [])];
  // A write has no example: tried as it stands, it would change the shop.
  const examples = route.needs === "read" ? callExamples(Object.keys(request.properties ?? {}), required) : undefined;
  const parameter = (name: string, source: "path" | "query", json = false): object => {
    const schema = field(name);
    const isPlain = !json || ["integer", "number", "boolean"].includes(`${schema.type}`);
    return {
      name,
      in: source,
      required: required.includes(name),
      description: schema.description,
      // An id may be a number in a body, but in a URL it is always text.
      ...(isPlain ? { schema: plainest(schema), example: examples?.[name] } : { content: asJson(schema) }),
    };
  };
  return {
    summary: route.summary,
    description: route.needs === "write" ? "Needs the write key." : undefined,
    parameters: [
      ...pathParameters(route).map((name) => parameter(name, "path")),
      ...Array.from(queryParameters(route), ([name, notation]) => parameter(name, "query", notation !== "text")),
    ],
    requestBody: hasBody(route)
      ? {
          required: true,
          content: asJson(route.bodyAs ? field(route.bodyAs) : request, examples),
        }
      : undefined,
    responses: responses(asJson(convert(operations[route.operation].answer, "output"))),
  };
}

function service(operationId: string, summary: string, type: string, security?: []): object {
  return { get: { operationId, summary, tags: ["Service"], security, responses: responses({ [type]: {} }) } };
}

function responses(content: object): object {
  return { 200: { description: "The answer", content }, default: PROBLEM };
}

/** The first form that a parameter can take. */
function plainest(schema: Schema): Schema {
  return schema.anyOf ? plainest(schema.anyOf[0]) : schema;
}

function asJson(schema: Schema, example?: object): object {
  return { "application/json": { schema, example } };
}
