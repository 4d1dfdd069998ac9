import type { estypes } from "@elastic/elasticsearch";
import { RevectorError } from "../../errors.js";
import type { Draft, Pointer, Publisher } from "../store.js";
import { recordHistory } from "./history.js";
import { type Indexes, type Listed, PARTS } from "./indexes.js";
import type { Lock } from "./lock.js";
import { openSnapshot } from "./snapshot.js";
import { LOADING, writeGeneration } from "./stage.js";

const ALIASES = [...PARTS, "current", "previous", "coverage"];

export class ElasticsearchPublisher implements Publisher {
  constructor(
    private readonly indexes: Indexes,
    private readonly lock: Lock,
  ) {}

  async stage(draft: Draft, signal?: AbortSignal): Promise<void> {
    const { indexes } = this;
    const { names } = indexes;
    const { id } = draft.manifest;
    const ofDraft = (listed: Listed[]): Listed[] => listed.filter(({ mark }) => mark?.generation === id);
    signal?.throwIfAborted();
    const listed = await indexes.list();
    await this.lock.requireHeld();
    const wanted = PARTS.flatMap((part) => [names.of(part, id), names.of(part, id, LOADING)]);
    indexes.refuseForeign(listed, [...wanted, ...ALIASES.map((alias) => names.of(alias))]);
    const kept = [names.of("current"), names.of("previous")];
    if (ofDraft(listed).some(({ aliases }) => aliases.some((alias) => kept.includes(alias)))) {
      throw new RevectorError("invalid", `Generation ${id} is in use, and cannot be written again.`);
    }
    await indexes.remove(ofDraft(listed));
    try {
      await writeGeneration(indexes, draft, signal);
    } catch (error) {
      // What cannot be removed now goes at the next activation.
      await indexes
        .list(names.of("*"), "quickly")
        .then((left) => indexes.remove(ofDraft(left)))
        .catch(() => {});
      throw error;
    }
  }

  async activate(pointer: Pointer): Promise<void> {
    const { indexes } = this;
    const { names } = indexes;
    const { manifest } = await openSnapshot(indexes, pointer.current);
    if (pointer.previous) await openSnapshot(indexes, pointer.previous);
    // Listed before the switch, which proves the lock, so nothing here is the work of a later holder.
    const listed = await indexes.list();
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
      const kept = [pointer.current, pointer.previous];
      await indexes.remove(listed.filter(({ mark }) => mark?.generation && !kept.includes(mark.generation)));
    } catch (error) {
      if (!(error instanceof RevectorError)) throw error;
      const message = `Generation ${pointer.current} is being served, but older ones remain until the next reindex. ${error.message}`;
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
      ...PARTS.map((part) => ({ index: names.of(part, current), alias: names.of(part) })),
      { index: names.of("tables", current), alias: names.of("current") },
      ...(previous ? [{ index: names.of("tables", previous), alias: names.of("previous") }] : []),
      { index: this.indexes.behind("generations"), alias: names.of("coverage"), filter },
    ].map((add) => ({ add }));
  }
}
