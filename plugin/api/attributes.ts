import { z } from "zod";
import { operation } from "./fields.js";

const attribute = z.object({
  name: z.string(),
  public: z.boolean().describe("Its values may be shown, and counted by the `facets` of a search"),
});
export type Attribute = z.infer<typeof attribute>;

export const attributeOperations = { attributes: operation({}, { attributes: z.array(attribute) }) };
