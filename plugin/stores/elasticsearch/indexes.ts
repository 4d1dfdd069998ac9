import type { estypes } from "@elastic/elasticsearch";
import pRetry from "p-retry";
import { RevectorError } from "../../common/errors.js";
import { FORMAT, requireKnownFormat } from "../contract/manifest.js";
import { DEFAULT_INDEX_PREFIX, type ElasticsearchSettings } from "../contract/settings.js";
import type { Cluster } from "./cluster.js";
import { isAllocated, untilAllocated } from "./disk.js";
import { ClusterError, ignoring, NO_INDEX } from "./failure.js";

/** Every name is the prefix, a dot and more. A prefix has no dot, so two prefixes never share a name. */
export class IndexNames {
  constructor(readonly prefix = DEFAULT_INDEX_PREFIX) {
    if (!/^[a-z0-9][a-z0-9_-]{0,99}$/.test(prefix)) {
      const rule = "up to 100 lower-case letters, digits, hyphens and underscores, starting with a letter or digit";
      throw new RevectorError("invalid", `The index prefix "${prefix}" must be ${rule}.`);
    }
  }

  of(...parts: string[]): string {
    return [this.prefix, ...parts].join(".");
  }
}

/** The indexes of one generation. */
export const PARTS = ["reviews", "items", "tables", "vectors"] as const;
export type IndexPart = (typeof PARTS)[number];
/** The indexes that outlast generations. */
type PermanentIndex = "journal" | "events" | "generations";

export interface IndexLayout {
  settings?: estypes.IndicesIndexSettings;
  mappings: estypes.MappingTypeMapping;
}

/** The mapping of a text that is read back but never searched. */
export const STORED_ONLY = { type: "keyword", index: false, doc_values: false } as const;

/** In the `_meta` of each index that Revector creates. It names the index, so a user's copy of one is not ours. */
interface OwnerMark {
  index: string;
  format: number;
  generation?: string;
}

export interface ListedIndex {
  name: string;
  aliases: string[];
  /** Absent when the index is somebody else's. */
  mark?: OwnerMark;
}

/** The indexes under one prefix, and which of them are Revector's. */
export class Indexes {
  readonly names: IndexNames;
  private readonly verified = new Set<PermanentIndex>();

  constructor(
    readonly cluster: Cluster,
    readonly settings: ElasticsearchSettings,
  ) {
    this.names = new IndexNames(settings.indexPrefix);
  }

  /** The indexes whose name or alias matches. A quick listing does not ask the master, which may be away. */
  async list(pattern = this.names.of("*"), pace: "quickly" | "patiently" = "patiently"): Promise<ListedIndex[]> {
    const local = pace === "quickly";
    const found = await this.cluster[pace]((client, options) =>
      client.indices.get(
        { index: pattern, features: ["aliases", "mappings"], expand_wildcards: "all", local },
        options,
      ),
    ).catch(ignoring(NO_INDEX));
    return Object.entries(found ?? {}).map(([name, { aliases, mappings }]) => {
      const mark: OwnerMark | undefined = mappings?._meta?.revector;
      const ours = mark?.index === name && name.startsWith(this.names.of(""));
      return { name, aliases: Object.keys(aliases ?? {}), mark: ours ? mark : undefined };
    });
  }

  /** Fails if somebody else's index has one of the names, or an alias by it. */
  refuseForeign(listed: ListedIndex[], wanted: string[]): void {
    for (const { name, aliases, mark } of listed) {
      const taken = !mark && [name, ...aliases].find((other) => wanted.includes(other));
      if (!taken) continue;
      const message = `The name "${taken}" belongs to an index that Revector did not create. Choose another --index-prefix.`;
      throw new RevectorError("refused", message);
    }
  }

  /**
   * Creates an index, unless it is there and ours. Documents are written through `alias` with `require_alias`: a
   * write to a deleted index then fails, where it would otherwise create an index without a mark or a mapping.
   */
  async create(index: string, alias: string, layout: IndexLayout, generation?: string): Promise<void> {
    const { shards = 1, replicas } = this.settings;
    const request = {
      index,
      // For the shards to start. If they are late, `untilAllocated` finds out why.
      timeout: "2s",
      aliases: { [alias]: {} },
      settings: {
        number_of_shards: shards,
        ...(replicas === undefined ? { auto_expand_replicas: "0-1" } : { number_of_replicas: replicas }),
        ...layout.settings,
      },
      mappings: {
        dynamic: "strict" as const,
        _meta: { revector: { index, format: FORMAT, generation } satisfies OwnerMark },
        ...layout.mappings,
      },
    };
    const created = await this.cluster
      .patiently((client, options) => client.indices.create(request, options))
      .catch(ignoring("resource_already_exists_exception"));
    if (created?.shards_acknowledged) return;
    this.refuseForeign(await this.list(index), [index]);
    await untilAllocated(this.cluster, index);
  }

  /** The index behind a permanent alias. */
  behind(permanent: PermanentIndex): string {
    return this.names.of(permanent, "1");
  }

  async has(permanent: PermanentIndex): Promise<boolean> {
    if (this.verified.has(permanent)) return true;
    const alias = this.names.of(permanent);
    const listed = await this.list(`${alias}*`, "quickly");
    this.refuseForeign(listed, [alias, this.behind(permanent)]);
    const mark = listed.find(({ name }) => name === this.behind(permanent))?.mark;
    if (!mark) return false;
    requireKnownFormat(mark.format, `The index ${mark.index}`);
    await this.started(mark.index);
    this.verified.add(permanent);
    return true;
  }

  /** Runs `read` on a permanent index, if it exists. */
  async ifPresent<Answer>(permanent: PermanentIndex, read: () => Promise<Answer>): Promise<Answer | undefined> {
    if (!(await this.has(permanent))) return undefined;
    return read().catch((error) => {
      ignoring(NO_INDEX)(error);
      this.verified.delete(permanent);
      return undefined;
    });
  }

  /** Runs `write` on a permanent index, which is created if it never was or has been deleted since. */
  async using<Answer>(permanent: PermanentIndex, layout: IndexLayout, write: () => Promise<Answer>): Promise<Answer> {
    const written = await this.ifPresent(permanent, async () => ({ answer: await write() }));
    if (written) return written.answer;
    await this.create(this.behind(permanent), this.names.of(permanent), layout);
    return write();
  }

  /** Marks the permanent indexes with the current format, so that an earlier release stops using them. */
  async raiseFormat(): Promise<void> {
    for (const { name: index, mark } of await this.list()) {
      if (!mark || mark.generation || mark.format >= FORMAT) continue;
      const _meta = { revector: { ...mark, format: FORMAT } };
      await this.cluster.patiently((client, options) => client.indices.putMapping({ index, _meta }, options));
    }
  }

  /** Takes what `list` returned, so that only marked indexes can be deleted. */
  async remove(listed: ListedIndex[]): Promise<void> {
    const names = listed.filter(({ mark }) => mark).map(({ name }) => name);
    // The names go into a URL, which may be 4 KB long.
    while (names.length > 0) {
      const index = names.splice(0, 12);
      await this.cluster.patiently((client, options) =>
        client.indices.delete({ index, ignore_unavailable: true }, options),
      );
    }
  }

  /** An index that another process is creating is listed a moment before its shards answer. */
  private async started(index: string): Promise<void> {
    await pRetry(() => this.cluster.quickly(this.cluster.searching({ index, size: 0 })), {
      retries: 6,
      minTimeout: 40,
      shouldRetry: ({ error }) => error instanceof ClusterError && error.transient && error.type !== undefined,
    }).catch(async (error) => {
      // If no node will take the shard, `isAllocated` throws an error that says why.
      if (error instanceof ClusterError && error.type !== undefined) await isAllocated(this.cluster, index);
      throw error;
    });
  }
}
