import { type estypes, Serializer } from "@elastic/elasticsearch";
import { JSONParse, JSONStringify } from "json-with-bigint";
import { RevectorError } from "../../../plugin/common/errors.js";
import type { ElasticsearchSettings } from "../../../plugin/stores/contract/settings.js";
import { Cluster } from "../../../plugin/stores/elasticsearch/cluster.js";
import { ClusterError, failedWith, NO_INDEX } from "../../../plugin/stores/elasticsearch/failure.js";
import { Indexes } from "../../../plugin/stores/elasticsearch/indexes.js";

export interface IndexSource {
  /** An index, alias or data stream, a pattern, or several with commas between. */
  index: string;
  /** Query DSL, as an object or as JSON. Other text is a Lucene query, such as `status:approved`. */
  query?: object | string;
}

/** Keeps whole numbers that are too long for a double, as ids often are. */
class ExactSerializer extends Serializer {
  override serialize(object: object): string {
    return JSONStringify(object);
  }

  override deserialize<Value>(json: string): Value {
    return JSONParse(json);
  }
}

function parseQuery(query: IndexSource["query"]): estypes.QueryDslQueryContainer {
  if (!query) return { match_all: {} };
  // A whole search body is taken as well, since that is what people have at hand.
  if (typeof query === "object") return "query" in query ? (query.query as object) : query;
  if (!query.trimStart().startsWith("{")) return { query_string: { query } };
  try {
    return parseQuery(JSONParse(query));
  } catch (error) {
    throw new RevectorError("invalid", `The query is not valid JSON: ${(error as Error).message}`);
  }
}

function unreadable(index: string, problem: string): RevectorError {
  const advice = "Give an export of the same rows, or an index that keeps them in _source";
  return new RevectorError("invalid", `The index "${index}" ${problem}. ${advice}.`);
}

/** Whether a document has a value under a dotted name. */
function holds(source: unknown, name: string): boolean {
  if (typeof source !== "object" || source === null) return false;
  if (Array.isArray(source)) return source.some((element) => holds(element, name));
  return Object.entries(source).some(
    ([key, value]) => key === name || (name.startsWith(`${key}.`) && holds(value, name.slice(key.length + 1))),
  );
}

/** A mapping can index a field and exclude it from `_source`. Such a field would otherwise pass for an empty one. */
async function checkOmitted(
  settings: ElasticsearchSettings,
  index: string,
  isWanted: (column: string) => boolean,
): Promise<void> {
  const cluster = new Cluster(settings);
  try {
    const { fields } = await cluster.patiently((client, options) =>
      client.fieldCaps({ index, fields: "*", filters: "-metadata,-multifield,-parent" }, options),
    );
    for (const field of Object.keys(fields).filter(isWanted)) {
      const [hit] = await cluster.patiently(cluster.searching({ index, size: 1, query: { exists: { field } } }));
      if (!hit || holds(hit._source, field)) continue;
      throw unreadable(
        index,
        `leaves its field "${field}" out of _source. To do without that field, pass --column FIELD=`,
      );
    }
  } finally {
    await cluster.close();
  }
}

/** A pattern such as "shop*" also matches what Revector wrote, which this query leaves out. */
async function withoutOwn(
  indexes: Indexes,
  index: string,
  filter: estypes.QueryDslQueryContainer,
): Promise<estypes.QueryDslQueryContainer> {
  const listed = index.includes("*") ? await indexes.list() : [];
  const own = listed.filter(({ mark }) => mark).map(({ name }) => name);
  return { bool: { filter, must_not: { terms: { _index: own } } } };
}

async function count(settings: ElasticsearchSettings, source: IndexSource): Promise<number> {
  const cluster = new Cluster(settings, { Serializer: ExactSerializer });
  try {
    const { index } = source;
    const query = await withoutOwn(new Indexes(cluster, settings), index, parseQuery(source.query));
    return (await cluster.patiently((client, options) => client.count({ index, query }, options))).count;
  } finally {
    await cluster.close();
  }
}

async function* documents(settings: ElasticsearchSettings, { index, query }: IndexSource): AsyncIterable<object> {
  const filter = parseQuery(query);
  const cluster = new Cluster(settings, { Serializer: ExactSerializer });
  try {
    const request = { query: await withoutOwn(new Indexes(cluster, settings), index, filter) };
    for await (const hits of cluster.scan<object>(index, request)) {
      for (const { _source, _id } of hits) {
        if (!_source) throw unreadable(index, "does not keep _source, so its documents cannot be read");
        yield { ..._source, _id };
      }
    }
  } catch (error) {
    if (failedWith(error, NO_INDEX))
      throw new RevectorError("not-found", `${cluster.description} has no index "${index}".`);
    if (!(error instanceof ClusterError) || error.transient) throw error;
    throw new RevectorError("invalid", `The index "${index}" cannot be read. ${error.message}`);
  } finally {
    await cluster.close();
  }
}

/** The documents of one of the user's own indexes, as they were when the reading began. `_id` is a field. */
export function indexRows(
  settings: ElasticsearchSettings,
  source: IndexSource,
): {
  name: string;
  rows: AsyncIterable<object>;
  count(): Promise<number>;
  checkOmitted(isWanted: (column: string) => boolean): Promise<void>;
} {
  const rows = { [Symbol.asyncIterator]: () => documents(settings, source)[Symbol.asyncIterator]() };
  return {
    name: `index ${source.index}`,
    rows,
    count: () => count(settings, source),
    checkOmitted: (isWanted) => checkOmitted(settings, source.index, isWanted),
  };
}
