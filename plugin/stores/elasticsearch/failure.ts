import { errors, type estypes } from "@elastic/elasticsearch";
import { RevectorError } from "../../common/errors.js";

const TRANSIENT_STATUSES = [408, 429, 502, 503, 504];
/** A node left in the middle of a call, which Elasticsearch reports as an internal error. */
const NODE_LEFT = /^(node_(closed|disconnected|not_connected)|connect_transport)_exception$/;

/** A failed call. It holds nothing of the client's own error, which refers to the request and its headers. */
export class ClusterError extends RevectorError {
  constructor(
    message: string,
    /** Elasticsearch's name for the failure. Absent when nothing answered. */
    readonly type?: string,
    /** Whether the same call may succeed a moment later. */
    readonly transient = true,
  ) {
    super("unavailable", message);
  }
}

export function failedWith(error: unknown, ...types: string[]): boolean {
  return error instanceof ClusterError && types.includes(error.type ?? "");
}

/** For `catch`: turns failures of these types into `undefined`. */
export function ignoring(...types: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!failedWith(error, ...types)) throw error;
  };
}

export const NO_INDEX = "index_not_found_exception";
export const CONFLICT = "version_conflict_engine_exception";

/** The failure of a call, or of one document or shard in it. */
export function refusal(where: string, status: number, failure?: estypes.ErrorCause): ClusterError {
  const cause = failure?.root_cause?.[0] ?? failure;
  const type = cause?.type ?? `HTTP ${status}`;
  // The reasons given for these two name the user or the key.
  if (status === 401) {
    return new ClusterError(
      `${where} wants other credentials. Check the API key, or the user and password.`,
      type,
      false,
    );
  }
  if (type === "security_exception") {
    const action = cause?.reason?.match(/^action \[(\S+)\] is unauthorized/)?.[1] ?? "this call";
    const message = `${where} does not allow ${action} with these credentials. docs/elasticsearch.md lists the privileges needed.`;
    return new ClusterError(message, type, false);
  }
  const reason = cause?.reason ? `: ${cause.reason.slice(0, 300)}` : "";
  const transient = TRANSIENT_STATUSES.includes(status) || NODE_LEFT.test(type);
  return new ClusterError(`${where} answered ${type}${reason}`, type, transient);
}

export function translate(where: string, error: unknown): unknown {
  if (error instanceof errors.ResponseError) return refusal(where, error.statusCode ?? 500, error.body?.error);
  if (error instanceof errors.ProductNotSupportedError) {
    return new ClusterError(`${where} is not an Elasticsearch node. Check the address.`, error.name, false);
  }
  if (error instanceof errors.DeserializationError) return new ClusterError(`${where} sent a broken answer.`);
  if (!(error instanceof errors.ElasticsearchClientError)) return error;
  if (/certificate/i.test(error.message)) {
    const message = `${where} is not trusted (${error.message}). Give its certificate authority with --elasticsearch-ca.`;
    return new ClusterError(message, error.name, false);
  }
  return new ClusterError(`${where} cannot be reached (${error.message}). Check that it runs at that address.`);
}
