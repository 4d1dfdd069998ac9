import { z } from "zod";
import { id } from "./fields.js";
import { rules } from "./filter.js";

const MOST_BOOSTS = 20;
const MOST_PINS = 100;

const boost = z.strictObject({
  filter: rules.filter.unwrap(),
  weight: z.number().min(0).describe("Divides the item's rank: 2 moves the 10th to about 5th, and 0.5 to about 20th"),
});
const pin = z.strictObject({ id, position: z.int().min(1).describe("Counted from 1, over all pages") });

/** The parameters by which a shop overrides the order of a list. */
export const merchandising = {
  boost: z.array(boost).max(MOST_BOOSTS).optional().describe("Moves the items that pass a filter up or down"),
  pin: z.array(pin).max(MOST_PINS).optional().describe("Puts items at fixed positions, if they pass the rules"),
};

export type Boost = z.output<typeof boost>;
export type Pin = z.output<typeof pin>;
