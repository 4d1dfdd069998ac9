// Maps each attribute to a field of its own type, so that a shop's queries can compare and aggregate it. As in the API,
// a private attribute can be filtered on but not read: it is indexed under `private`, which is left out of `_source`
// and has no doc values, and an alias gives it its name under `attributes`.

import type { estypes } from "@elastic/elasticsearch";
import { type Attributes, type AttributeValue, isPublicAttribute } from "../../rows/attributes.js";

/** Only the commonest attributes get a field. */
export const MOST_FIELDS = 300;
/** An attribute has a type if this share of its values do. The strays, such as a price "on request", are not indexed. */
const TYPED_SHARE = 0.9;
const DATE = /^\d{4}-\d\d-\d\d(?:$|T)/;

type FieldType = "double" | "boolean" | "date" | "keyword";

function typeOf(value: AttributeValue): FieldType {
  if (typeof value === "string") return DATE.test(value) ? "date" : "keyword";
  return typeof value === "number" ? "double" : "boolean";
}

function canNameField(name: string): boolean {
  return name.length <= 255 && !/[*\p{Cc}\p{Cs}]/u.test(name) && name.split(".").every((part) => part.trim());
}

/** The commonest attributes, each with its type. */
function typesOf(items: Iterable<Attributes>): [name: string, type: FieldType][] {
  const tallies = new Map<string, Record<FieldType | "all", number>>();
  for (const attributes of items) {
    for (const [name, held] of Object.entries(attributes)) {
      const tally = tallies.get(name) ?? { all: 0, double: 0, boolean: 0, date: 0, keyword: 0 };
      tallies.set(name, tally);
      for (const value of [held].flat()) {
        tally.all++;
        tally[typeOf(value)]++;
      }
    }
  }
  const typed = ["double", "boolean", "date"] as const;
  return [...tallies]
    .filter(([name]) => canNameField(name))
    .sort(([, a], [, b]) => b.all - a.all)
    .slice(0, MOST_FIELDS)
    .map(([name, tally]) => [name, typed.find((type) => tally[type] >= TYPED_SHARE * tally.all) ?? "keyword"]);
}

export class AttributeFields {
  private readonly objects = new Map<string, "attributes" | "private" | undefined>();

  constructor(private readonly publicAttributes: readonly string[]) {}

  /** The properties `attributes` and `private` of an index that is to hold these items. */
  mapping(items: Iterable<Attributes>): Record<string, estypes.MappingProperty> {
    const shown: [string, object][] = [];
    const hidden: [string, object][] = [];
    for (const [name, type] of typesOf(items)) {
      const field = type === "keyword" ? { type, ignore_above: 1024 } : { type, ignore_malformed: true };
      const isPrivate = this.objectOf(name) === "private";
      shown.push([name, isPrivate ? { type: "alias", path: `private.${name}` } : field]);
      if (isPrivate) hidden.push([name, { ...field, doc_values: false }]);
    }
    // Without subobjects, `price` and `price.amount` can both be fields.
    const object = (fields: [string, object][]): estypes.MappingProperty =>
      ({ dynamic: false, subobjects: false, properties: Object.fromEntries(fields) }) as estypes.MappingProperty;
    return { attributes: object(shown), private: object(hidden) };
  }

  /** The same two, for a document. */
  source(attributes: Attributes): { attributes: Attributes; private: Attributes } {
    const under = (object: string): Attributes =>
      Object.fromEntries(Object.entries(attributes).filter(([name]) => this.objectOf(name) === object));
    return { attributes: under("attributes"), private: under("private") };
  }

  private objectOf(name: string): "attributes" | "private" | undefined {
    if (!this.objects.has(name)) {
      const object = isPublicAttribute(name, this.publicAttributes) ? "attributes" : "private";
      this.objects.set(name, canNameField(name) ? object : undefined);
    }
    return this.objects.get(name);
  }
}
