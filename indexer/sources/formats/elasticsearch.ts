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

async function* documents(settings: ElasticsearchSettings, { index, query }: IndexSource): AsyncIterable<object> {
  const filter = parseQuery(query);
  const cluster = new Cluster(settings, { Serializer: ExactSerializer });
  try {
    // A pattern such as "shop*" also matches what Revector wrote.
    const listed = index.includes("*") ? await new Indexes(cluster, settings).list() : [];
    const own = listed.filter(({ mark }) => mark).map(({ name }) => name);
    const request = { query: { bool: { filter, must_not: { terms: { _index: own } } } } };
    for await (const hits of cluster.scan<object>(index, request)) {
      for (const { _source, _id } of hits) yield { ..._source, _id };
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
): { name: string; rows: AsyncIterable<object> } {
  const rows = { [Symbol.asyncIterator]: () => documents(settings, source)[Symbol.asyncIterator]() };
  return { name: `index ${source.index}`, rows };
}
