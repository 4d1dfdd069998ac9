import { z } from "zod";
import { operations } from "../plugin/api/operations.js";
import { badEncoding, Problem } from "./problems.js";
import { hasBody, pathParameters, type Route } from "./routes.js";

/** How a value is written in a query string. A list of texts is written as JSON, or as its name repeated. */
type Notation = "text" | "texts" | "json";

/** The parameters that a query string may hold. */
type QueryParameters = ReadonlyMap<string, Notation>;

export function queryParameters(route: Route): QueryParameters {
  const inPath = pathParameters(route);
  const fields = hasBody(route) ? [] : Object.entries(operations[route.operation].input.shape);
  return new Map(fields.filter(([name]) => !inPath.includes(name)).map(([name, schema]) => [name, notationOf(schema)]));
}

function notationOf(schema: z.core.$ZodType): Notation {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return notationOf(schema.unwrap());
  if (schema instanceof z.ZodPipe) return notationOf(schema.in);
  if (schema instanceof z.ZodUnion) return schema.options.map(notationOf).includes("text") ? "text" : "json";
  if (schema instanceof z.ZodArray) return notationOf(schema.element) === "text" ? "texts" : "json";
  return schema instanceof z.ZodString || schema instanceof z.ZodEnum ? "text" : "json";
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
  const values = new URLSearchParams(query);
  for (const name of new Set(values.keys())) {
    const notation = parameters.get(name);
    if (!notation) {
      const known = [...parameters.keys()].join(", ") || "none";
      throw new Problem("invalid", `Unknown query parameter "${name}". This call takes ${known}`);
    }
    input[name] = readValue(name, values.getAll(name), notation);
  }
  return input;
}

function readValue(name: string, texts: string[], notation: Notation): unknown {
  if (notation === "texts" && !texts.some((text) => text.trimStart().startsWith("["))) return texts;
  if (texts.length > 1) throw new Problem("invalid", `The query parameter "${name}" is given twice`);
  return notation === "text" ? texts[0] : readJson(name, texts[0]);
}

function readJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem("invalid", `The query parameter "${name}" must be written as JSON: 10, true, ["a"] or {"a":1}`);
  }
}
