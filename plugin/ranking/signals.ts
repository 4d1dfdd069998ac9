import { WEIGHTINGS } from "./evidence.js";
import { CHANNELS, TRAITS } from "./model.js";

// Where each group of signals starts in a candidate's row. Those before ASKER are given as log₂(1 + x).
export const LINKED = 0;
export const TRENDING = LINKED + WEIGHTINGS * CHANNELS;
export const OWN = TRENDING + CHANNELS;
export const LATELY = OWN + TRAITS;
export const ASKER = LATELY + 4;
/** The last signal is always 1. */
export const SIGNALS = ASKER + 4;
