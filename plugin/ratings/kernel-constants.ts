/** Of each review: its rating, whether that is a top or a low one, its length and its sentiment. */
export const REVIEW_FEATURES = 5;

// The indexes of the blend's features. The first is the constant 1, so the quadratic form holds the linear terms too.
/** For the user and for the item: an effect for each review feature, then how few reviews those rest on. */
export const OF_USER = 1;
export const OF_ITEM = OF_USER + REVIEW_FEATURES + 1;
/** The mean bias of the items that are reviewed with this one. */
export const NEIGHBOUR_BIAS = OF_ITEM + REVIEW_FEATURES + 1;
/** How far above their biases the user rated those items. */
export const LINK_RESIDUAL = NEIGHBOUR_BIAS + 1;
/** How strongly the items that the user rated are linked to this one, from 0 to 1. */
export const LINK_WEIGHT = LINK_RESIDUAL + 1;
/** A multiple of four. */
export const FEATURES = LINK_WEIGHT + 1;

/** An item is linked to at most this many that are reviewed with it. */
export const NEIGHBOURS = 32;
/** A link of this strength weighs 1. */
export const FULL_STRENGTH = 65535;
