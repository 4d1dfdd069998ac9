import { generationId } from "../../dist/indexer/publish/draft.js";
import { withLock } from "../../dist/indexer/publish/publish.js";
import { withSnapshot } from "../../dist/plugin/stores/open.js";

/** Stores a copy of the current generation as the previous one, so that a rollback swaps between two of full size. */
export default function copy({ settings }) {
  return withLock(settings, async ({ store, publisher }) => {
    const { current } = await store.pointer();
    const id = generationId(new Date());
    await withSnapshot(store, current, async (snapshot) =>
      publisher.stage({
        manifest: { ...snapshot.manifest, id },
        records: { reviews: snapshot.scanRecords("reviews"), items: snapshot.scanRecords("items") },
        tables: Object.fromEntries(snapshot.tableNames.map((name) => [name, snapshot.scanRows(name)])),
        spaces: await Promise.all(snapshot.spaceNames.map((name) => snapshot.space(name))),
      }),
    );
    await publisher.activate({ current, previous: id });
    return id;
  });
}
