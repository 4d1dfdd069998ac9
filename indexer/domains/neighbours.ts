/** Each item's nearest by text, nearest first: those of item i start at `i * width`. Short lists are padded with −1. */
export interface TextNeighbours {
  width: number;
  items: Int32Array;
  /** Cosines. */
  similarities: Float32Array;
}
