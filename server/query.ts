import { z } from "zod";
import { operations } from "../plugin/api/operations.js";
import { badEncoding, Problem } from "./problems.js";
import { hasBody, pathParameters, type Route } from "./routes.js";

/** The parameters that a query string may hold, each with whether its value is written as JSON. */
type QueryParameters = ReadonlyMap<string, { json: boolean }>;

export function queryParameters(route: Route): QueryParameters {
  const inPath = pathParameters(route);
  const fields = hasBody(route) ? [] : Object.entries(operations[route.operation].input.shape);
  return new Map(
    fields.filter(([name]) => !inPath.includes(name)).map(([name, schema]) => [name, { json: !isText(schema) }]),
  );
}

function isText(schema: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return isText(schema.unwrap());
  if (schema instanceof z.ZodPipe) return isText(schema.in);
  if (schema instanceof z.ZodUnion) return schema.options.some(isText);
  return schema instanceof z.ZodString || schema instanceof z.ZodEnum;
}

/** Reads the URL itself, since `request.query` depends on the host app's choice of parser. */
export function parseQueryString(url: string, parameters: QueryParameters): Record<string, unknown> {
  const input: Record<string, unknown> = {};
  const start = url.indexOf("?");
  if (start < 0) return input;
  const query = url.slice(start);
  try {
    // URLSearchParams would quietly turn a bad sequence into other characters.
    decodeURIComponent(query);
  } catch {
    throw badEncoding();
  }
  for (const [name, text] of new URLSearchParams(query)) {
    const parameter = parameters.get(name);
    if (!parameter) {
      const known = [...parameters.keys()].join(", ") || "none";
      throw new Problem("invalid", `Unknown query parameter "${name}". This call takes ${known}`);
    }
    if (Object.hasOwn(input, name)) throw new Problem("invalid", `The query parameter "${name}" is given twice`);
    input[name] = parameter.json ? readJson(name, text) : text;
  }
  return input;
}

function readJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem("invalid", `The query parameter "${name}" must be written as JSON: 10, true, ["a"] or {"a":1}`);
  }
}
