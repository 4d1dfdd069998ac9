// The commands other than `reindex` and `serve`, through the library and the CLI.

import { join } from "node:path";
import type { BackupResult } from "#built/index.js";
import { job } from "../jobs/job.js";
import { figure, type Times } from "../measure/report.js";
import { timeLines } from "../measure/timing.js";
import type { Row } from "../trial.js";

export const exportLists: Row = async (trial, report) => {
  if (!trial.can("top10")) return;
  for (const subject of trial.subjects) {
    const work = "Export, users' top-10s";
    await report.timing({ work, subject, through: "library" }, async () => job("export", await subject.forJob()));
    await report.timing({ work, subject, through: "CLI" }, async () => {
      await subject.reindexed();
      const command = subject.cli(["export"]);
      const [timing] = await Promise.all([timeLines(command.stdout, trial.options.seconds), command.ended]);
      return timing;
    });
  }
};

/** Of whatever the rows before it wrote. */
export const backup: Row = async ({ subjects, peerInput }, report) => {
  function timesOf({ entries, events }: BackupResult, seconds: number): Times {
    const note = `${figure(entries, "entries of the journal")} and ${figure(events, "events")}`;
    return { seconds, rate: (entries + events) / seconds, note };
  }
  for (const subject of subjects) {
    await subject.stopServer();
    await report.timing({ work: "Backup", subject, through: "library" }, async () => {
      const result = await job("backup", await subject.forJob());
      return timesOf(result, result.seconds);
    });
    await report.timing({ work: "Backup", subject, through: "CLI" }, async () => {
      const command = subject.cli(["backup", "--json", "--out", join(peerInput.scratch, "cli.backup")]);
      return timesOf(await command.result(), (await command.ended).seconds);
    });
  }
};
