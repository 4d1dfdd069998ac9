import { RevectorError } from "../errors.js";
import { FORMAT } from "../generation/manifest.js";

/** Refuses what a later release wrote. `subject` is such as "Generation 7". */
export function requireKnownFormat(format: number, subject: string): void {
  if (format <= FORMAT) return;
  const versions = `it has format ${format}, and this release reads format ${FORMAT}`;
  throw new RevectorError("damaged", `${subject} was written by a newer Revector: ${versions}. Upgrade Revector.`);
}
