import type { estypes } from "@elastic/elasticsearch";
import { RevectorError } from "../../common/errors.js";
import type { GenerationDraft, Pointer, Publisher } from "../contract/store.js";
import { recordHistory } from "./history.js";
import type { Indexes, ListedIndex } from "./indexes.js";
import type { Lock } from "./lock.js";
import { gone } from "./reader.js";
import { openSnapshot } from "./snapshot.js";
import { LOADING, STAGED, writeAlias, writeGeneration } from "./stage.js";

const ALIASES = [...STAGED, "current", "previous", "coverage"];

function otherThan(generations: (string | undefined)[], listed: ListedIndex[]): ListedIndex[] {
  return listed.filter(({ mark }) => mark?.generation && !generations.includes(mark.generation));
}

export class ElasticsearchPublisher implements Publisher {
  private readonly staged: string[] = [];

  constructor(
    private readonly indexes: Indexes,
    private readonly lock: Lock,
  ) {}

  async stage(draft: GenerationDraft, signal?: AbortSignal): Promise<void> {
    const { indexes } = this;
    const { names } = indexes;
    const { id } = draft.manifest;
    signal?.throwIfAborted();
    const listed = await indexes.list();
    await this.lock.requireHeld();
    const wanted = STAGED.flatMap((part) => [names.of(part, id), writeAlias(names, part, id)]);
    indexes.refuseForeign(listed, [...wanted, ...ALIASES.map((alias) => names.of(alias))]);
    const pointing = [names.of("current"), names.of("previous")];
    const inUse = listed
      .filter(({ aliases }) => aliases.some((alias) => pointing.includes(alias)))
      .map(({ mark }) => mark?.generation)
      .concat(this.staged);
    if (inUse.includes(id)) throw new RevectorError("invalid", `Generation ${id} exists, and cannot be written again.`);
    // What a killed indexer left goes first, since the space may be needed.
    await indexes.remove(otherThan(inUse, listed));
    try {
      await writeGeneration(indexes, draft, signal);
      this.staged.push(id);
    } catch (error) {
      // What cannot be removed now goes at the next reindex.
      await indexes
        .list(names.of("*"), "quickly")
        .then((left) => indexes.remove(left.filter(({ mark }) => mark?.generation === id)))
        .catch(() => {});
      throw error;
    }
  }

  async activate(pointer: Pointer): Promise<void> {
    const { indexes } = this;
    const { names } = indexes;
    const { manifest } = await openSnapshot(indexes, pointer.current);
    // Listed before the switch, which proves the lock, so nothing here is the work of a later holder.
    const listed = await indexes.list();
    // The previous one is not opened: a rollback from a damaged generation must work.
    const { current, previous } = pointer;
    if (previous && !listed.some(({ name, mark }) => mark && name === names.of("tables", previous)))
      throw gone(previous);
    const moving = ALIASES.map((alias) => names.of(alias));
    indexes.refuseForeign(listed, moving);
    const removals = listed.flatMap(({ name, aliases, mark }) =>
      aliases
        .filter((alias) => mark && (moving.includes(alias) || alias === `${name}.${LOADING}`))
        .map((alias) => ({ remove: { index: name, alias } })),
    );
    await this.lock.changeAliases([...removals, ...this.aliasesFor(pointer)]);
    try {
      await recordHistory(indexes, manifest);
      await indexes.remove(otherThan([current, previous], listed));
    } catch (error) {
      if (!(error instanceof RevectorError)) throw error;
      const message = `Generation ${current} is being served, but older ones remain until the next reindex. ${error.message}`;
      throw new RevectorError(error.code, message);
    }
  }

  /** A lock that cannot be released frees itself. */
  release(): Promise<void> {
    return this.lock.release().catch(() => {});
  }

  private aliasesFor({ current, previous }: Pointer): estypes.IndicesUpdateAliasesAction[] {
    const { names } = this.indexes;
    const filter = { bool: { filter: [{ term: { kind: "domain" } }, { term: { generation: current } }] } };
    return [
      ...STAGED.map((part) => ({ index: names.of(part, current), alias: names.of(part) })),
      { index: names.of("tables", current), alias: names.of("current") },
      ...(previous ? [{ index: names.of("tables", previous), alias: names.of("previous") }] : []),
      { index: this.indexes.behind("generations"), alias: names.of("coverage"), filter },
    ].map((add) => ({ add }));
  }
}
