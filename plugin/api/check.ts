import { z } from "zod";
import { RevectorError } from "../common/errors.js";
import { LIMITS } from "../common/limits.js";
import { type Call, type Operation, operations } from "./operations.js";

const ISSUES_SHOWN = 5;

function pathText(path: readonly PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`))
    .join("");
}

/** The messages for an issue. Those of a union are vague, so they come from the branch whose type the value has. */
function messagesOf(issue: z.core.$ZodIssue, parents: readonly PropertyKey[] = []): string[] {
  const path = [...parents, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.keys
      .slice(0, ISSUES_SHOWN)
      .map((key) => `${pathText([...path, key.slice(0, 100)])}: unknown parameter`);
  }
  if (issue.code === "invalid_union") {
    const fitting = issue.errors.filter((branch) =>
      branch.some((inner) => inner.path.length > 0 || inner.code === "unrecognized_keys"),
    );
    if (fitting.length === 1) return fitting[0].flatMap((inner) => messagesOf(inner, path));
  }
  return [`${pathText(path) || "request"}: ${issue.message}`];
}

/** Checks a value against a schema, and fails with a message that names each wrong field. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const wrong = result.error.issues.slice(0, ISSUES_SHOWN).flatMap((issue) => messagesOf(issue));
  throw new RevectorError("invalid", `${wrong.slice(0, ISSUES_SHOWN).join("; ")}.`);
}

/** Runs before the schemas, which would overflow the stack on deep nesting and silently drop a `__proto__` key. */
function checkNesting(name: string, value: unknown): void {
  const visit = (node: unknown, depth: number, inList: boolean): void => {
    if (typeof node !== "object" || node === null) return;
    const isList = Array.isArray(node);
    const level = isList && !inList ? depth : depth + 1;
    if (level > LIMITS.nesting)
      throw new RevectorError("invalid", `${name}: is past the nesting limit of ${LIMITS.nesting}.`);
    if (Object.hasOwn(node, "__proto__"))
      throw new RevectorError("invalid", `${name}: __proto__ cannot name an attribute.`);
    for (const child of Object.values(node)) visit(child, level, isList);
  };
  visit(value, 0, false);
}

/** Each attribute's condition counts as one, whatever its operators, and so does a filter that is empty. */
function countConditions(filter: unknown): number {
  if (typeof filter !== "object" || filter === null) return 1;
  const counts = Object.entries(filter).map(([key, part]) =>
    Array.isArray(filter) || ["and", "or", "not"].includes(key) ? countConditions(part) : 1,
  );
  return counts.reduce((sum, count) => sum + count, 0) || 1;
}

function checkFilter(name: string, filter: unknown): void {
  checkNesting(name, filter);
  if (countConditions(filter) > LIMITS.filterConditions)
    throw new RevectorError("invalid", `${name}: is past the filterConditions limit of ${LIMITS.filterConditions}.`);
}

/** Zod cannot compile a filter's schema, which is recursive. This is for calls with no filter, in a boost or alone. */
function compileWithoutFilters(operation: Operation): z.ZodType {
  const parameters = Object.entries(operations[operation].input.shape).map(([name, schema]) => [
    name,
    name === "filter" || name === "boost" ? z.undefined().optional() : schema,
  ]);
  return z.compile(z.strictObject(Object.fromEntries(parameters)));
}

/** A schema is compiled at its first use, which keeps start-up quick. */
const compiled: Partial<Record<Operation, z.ZodType>> = {};

export function checkCall<Name extends Operation>(operation: Name, input: unknown = {}): Call<Name> {
  const { filter, boost, fields, maxPer } = (input ?? {}) as Record<string, unknown>;
  if (filter) checkFilter("filter", filter);
  if (Array.isArray(boost)) for (const each of boost) checkFilter("boost.filter", each?.filter);
  if (fields) checkNesting("fields", fields);
  if (maxPer) checkNesting("maxPer", maxPer);
  if (filter !== undefined || boost !== undefined) return check(operations[operation].input, input) as Call<Name>;
  compiled[operation] ??= compileWithoutFilters(operation);
  return check(compiled[operation], input) as Call<Name>;
}
