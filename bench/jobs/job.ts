import { compiled, startNode } from "../measure/children.js";

/** Each module's default export takes and gives JSON. */
export const JOBS = {
  prepare: () => import("../inputs/prepare.js"),
  library: () => import("./library.js"),
  export: () => import("./export.js"),
  backup: () => import("./backup.js"),
  copy: () => import("./copy.js"),
  vectors: () => import("./vectors.js"),
  minisearch: () => import("../peers/minisearch.js"),
};

export type JobName = keyof typeof JOBS;
type Job<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>["default"];
export type JobInput<Name extends JobName> = Parameters<Job<Name>>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<Job<Name>>>;

/** Runs a job in a process of its own, so that no timing inherits another's heap or caches. */
export function job<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobResult<Name>> {
  return startNode([compiled("jobs/run.js"), name, JSON.stringify(input)]).result();
}
