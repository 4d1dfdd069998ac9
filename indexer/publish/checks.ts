import { RevectorError } from "../../plugin/common/errors.js";
import type { Manifest } from "../../plugin/stores/contract/manifest.js";

/** A model is clearly worse than its baseline when it loses by this share and by this many standard errors. */
const CLEARLY = { share: 0.1, standardErrors: 3, cases: 30 };

function refuse(reason: string): never {
  throw new RevectorError("refused", `Not published: ${reason}. If this is as it should be, run again with --force.`);
}

export function checkSize(counts: Manifest["counts"], current: Manifest | undefined): void {
  const kinds = { reviews: "reviews", events: "events", documents: "documents", catalogue: "catalogue items" } as const;
  for (const [kind, name] of Object.entries(kinds) as [keyof typeof kinds, string][]) {
    const before = current?.counts[kind] ?? 0;
    if (before > 0 && 2 * (counts[kind] ?? 0) <= before) {
      refuse(`the input has shrunk by half or more, from ${before} ${name} to ${counts[kind]}`);
    }
  }
}

/** Refuses a journal that lacks the generation's last deletion, since the exports would bring the deleted rows back. */
export function checkDeletions(deletionTimes: number[], { lastDeletionAt }: Manifest): void {
  if (lastDeletionAt === undefined || deletionTimes.includes(lastDeletionAt)) return;
  refuse(
    "the journal was lost or replaced by an older copy, so deleted reviews and erased users would come back. " +
      `Restore a backup made after ${new Date(lastDeletionAt).toISOString()}, or send the deletions again first`,
  );
}

export function checkQuality({ quality, scale }: Pick<Manifest, "quality" | "scale">): void {
  // Where the baseline is almost exact, or almost useless, a large share of it is still nothing that a user would see.
  const noticeable = { MSE: scale ? ((scale.max - scale.min) / 20) ** 2 : 0, "NDCG@10": 0.005 };
  for (const { task, metric, value, baseline, baselineValue, cases, standardError } of quality.filter(
    ({ model }) => !model,
  )) {
    const loss = metric === "MSE" ? value - baselineValue : baselineValue - value;
    const margin = Math.max(CLEARLY.share * baselineValue, CLEARLY.standardErrors * standardError, noticeable[metric]);
    if (cases >= CLEARLY.cases && loss > margin) {
      refuse(
        `validation of ${task} is clearly worse than its baseline, ` +
          `${metric} ${value.toFixed(4)} against ${baselineValue.toFixed(4)} for ${baseline}`,
      );
    }
  }
}
