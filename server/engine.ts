import type { Answer } from "../plugin/api/answers.js";
import type { Input, Operation } from "../plugin/api/requests.js";

/** What the server asks of an engine. */
export type Engine = { [Name in Operation]: (input: Input<Name>) => Promise<Answer<Name>> } & {
  /** Rejects, or resolves to false, while no generation can be served. */
  ready(): Promise<unknown>;
};
