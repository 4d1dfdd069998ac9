/** What the blend notes of each review: its rating, whether that is a top or a low one, its length and its sentiment. */
export const MARKS = 5;

// The blend's features. The first is the constant 1, so that the quadratic form holds the linear terms too.
/** For each side: an effect for each mark, the rating's first, and then how few reviews they rest on. */
export const OF_USER = 1;
export const OF_ITEM = OF_USER + MARKS + 1;
const COMPANY = OF_ITEM + MARKS + 1;
/** How far above their biases the user rated the items that are reviewed with this one. */
export const LINK_RESIDUAL = COMPANY + 1;
/** How much evidence that is, from 0 to 1. */
export const LINK_WEIGHT = LINK_RESIDUAL + 1;
export const FEATURES = LINK_WEIGHT + 1;

/** An item is linked to at most this many that are reviewed with it. */
export const NEIGHBOURS = 32;
/** A link of this strength weighs 1. */
export const FULL_STRENGTH = 65535;
