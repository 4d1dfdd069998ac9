import { pathToFileURL } from "node:url";
import { builtFile } from "../plugin/built.js";
import { collectGarbage } from "./garbage.js";

export interface Task {
  module: string;
  name: string;
  input: unknown;
}

/** What a worker runs. It frees what the last task returned, and then what this one has spent. */
export default async function runTask({ module, name, input }: Task): Promise<unknown> {
  collectGarbage();
  const result = (await import(pathToFileURL(builtFile(module)).href))[name](input);
  collectGarbage();
  return result;
}
