import { generationId } from "#built/indexer/publish/draft.js";
import { withLock } from "#built/indexer/publish/publish.js";
import { withSnapshot } from "#built/plugin/stores/open.js";
import type { StoreJob } from "./engine.js";

/** Stores a copy of the current generation as the previous one, so that a rollback swaps between two of full size. */
export default function copy({ settings }: StoreJob): Promise<string> {
  return withLock(settings, async ({ store, publisher }) => {
    const current = String((await store.pointer())?.current);
    const id = generationId(new Date());
    await withSnapshot(store, current, async (snapshot) =>
      publisher.stage({
        manifest: { ...snapshot.manifest, id },
        records: { reviews: snapshot.scanRecords("reviews"), items: snapshot.scanRecords("items") },
        tables: Object.fromEntries(snapshot.tableNames.map((name) => [name, snapshot.scanRows(name)])),
        spaces: (await Promise.all(snapshot.spaceNames.map((name) => snapshot.space(name)))).filter((space) => !!space),
      }),
    );
    await publisher.activate({ current, previous: id });
    return id;
  });
}
