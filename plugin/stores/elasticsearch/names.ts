import { RevectorError } from "../../errors.js";
import { DEFAULT_INDEX_PREFIX } from "../settings.js";

/** Every name is the prefix, a dot and more. A prefix has no dot, so two prefixes never share a name. */
export class Names {
  constructor(readonly prefix = DEFAULT_INDEX_PREFIX) {
    if (!/^[a-z0-9][a-z0-9_-]{0,99}$/.test(prefix)) {
      const rule = "up to 100 lower-case letters, digits, hyphens and underscores, starting with a letter or digit";
      throw new RevectorError("invalid", `The index prefix "${prefix}" must be ${rule}.`);
    }
  }

  of(...parts: string[]): string {
    return [this.prefix, ...parts].join(".");
  }
}
