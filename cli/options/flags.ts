import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { DEFAULT_DATA_DIR, DEFAULT_INDEX_PREFIX } from "../../plugin/stores/contract/settings.js";

/** A flag that can also be set as REVECTOR_ and its name in capitals. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`REVECTOR_${option.name().replaceAll("-", "_").toUpperCase()}`);
}

/** A flag whose text must pass a schema. `expected` completes "It must be". */
export function checkedFlag(flags: string, description: string, schema: z.ZodType, expected: string): Option {
  return flag(flags, description).argParser((text) => {
    const { success, data } = schema.safeParse(text);
    if (!success) throw new InvalidArgumentError(`It must be ${expected}.`);
    return data;
  });
}

export const numeral = z.string().trim().min(1).pipe(z.coerce.number());

export function wholeFlag(flags: string, description: string, min: number, max = 2 ** 31 - 1): Option {
  return checkedFlag(
    flags,
    description,
    numeral.pipe(z.int().min(min).max(max)),
    `a whole number from ${min} to ${max}`,
  );
}

export function jsonFlag(flags: string, description: string): Option {
  return flag(flags, description).argParser((text) => {
    try {
      return JSON.parse(text);
    } catch {
      throw new InvalidArgumentError("It must be JSON.");
    }
  });
}

export function addFlags(command: Command, heading: string, options: Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command;
}

export function addStoreFlags(command: Command): Command {
  return addFlags(command, "Store:", [
    flag("--data-dir <folder>", "the embedded store").default(DEFAULT_DATA_DIR),
    flag("--elasticsearch <urls>", "use this cluster as the store instead; separate its nodes with commas"),
    flag("--cloud-id <id>", "use this Elastic Cloud deployment as the store instead"),
    flag("--index-prefix <prefix>", "what Revector's index names start with").default(DEFAULT_INDEX_PREFIX),
    flag("--elasticsearch-api-key <key>", "an encoded API key"),
    flag("--elasticsearch-username <name>", "for basic authentication"),
    flag("--elasticsearch-password <password>", "for basic authentication"),
    flag("--elasticsearch-ca <file>", "a PEM file with the certificate authority to trust"),
    wholeFlag("--elasticsearch-timeout <ms>", "how long a read may take", 1),
    wholeFlag("--shards <count>", "primary shards of each large index", 1, 1024),
    wholeFlag("--replicas <count>", "replicas of each index", 0, 100),
  ]);
}

/** Switches have no variable: REVECTOR_FORCE=false would turn one on. */
export const JSON_FLAG = ["--json", "print the result as JSON"] as const;
