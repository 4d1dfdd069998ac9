import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { RevectorError } from "../errors.js";
import type { View } from "../view.js";

export async function describeItem({ catalogue }: View, request: Request<"item">): Promise<Result<"item">> {
  const item = catalogue.numberOf(request.item);
  if (item < 0) throw new RevectorError("not-found", `There is no item "${request.item}".`);
  const [[shown], [{ description }], listed] = await Promise.all([
    catalogue.show([item]),
    catalogue.items([item]),
    catalogue.allowed({}),
  ]);
  return { ...shown, description, listed: listed[item] === 1 };
}
