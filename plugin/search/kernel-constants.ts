// The sizes that dense.kernel.ts shares with the rest. AssemblyScript compiles this file too.

/** Of the overall space, and the most of a domain's. A multiple of 16. */
export const DIMENSIONS = 96;
/** An item's attribute vector holds its public attributes as numbers, categories first. Its width is a multiple of 16. */
export const CATEGORY_DIMENSIONS = 56;
export const ATTRIBUTE_DIMENSIONS = 80;
/** The values of dense features lie between −1 and 1, and are stored in this many steps. */
export const QUANTISATION_STEPS = 127;
/** How many `DENSE_SIGNALS` there are. */
export const DENSE_WIDTH = 10;
