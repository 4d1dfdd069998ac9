/** Keeps the `count` highest scores of those offered. Of equal scores, the lower key wins. NaN and −∞ are never kept. */
export class TopK {
  private readonly keys: Int32Array;
  private readonly scores: Float64Array;
  private size = 0;
  /** A lower score cannot get in: hot loops may test it before they call `offer`. */
  floor = -Number.MAX_VALUE;

  constructor(private readonly count: number) {
    this.keys = new Int32Array(count);
    this.scores = new Float64Array(count);
  }

  offer(key: number, score: number): void {
    if (!(score >= this.floor)) return;
    if (this.size < this.count) this.rise(this.size++, key, score);
    else if (this.size > 0 && this.isWorse(0, key, score)) this.sink(key, score);
    if (this.size === this.count && this.size > 0) this.floor = this.scores[0];
  }

  /** What was kept, best first. The selection is then empty and can be used again. */
  take(): { keys: Int32Array; scores: Float64Array } {
    const keys = new Int32Array(this.size);
    const scores = new Float64Array(this.size);
    while (this.size > 0) {
      const last = --this.size;
      keys[last] = this.keys[0];
      scores[last] = this.scores[0];
      this.sink(this.keys[last], this.scores[last]);
    }
    this.floor = -Number.MAX_VALUE;
    return { keys, scores };
  }

  private isWorse(index: number, key: number, score: number): boolean {
    return this.scores[index] < score || (this.scores[index] === score && this.keys[index] > key);
  }

  // A binary heap with the worst entry at its root.
  private rise(from: number, key: number, score: number): void {
    let index = from;
    for (let parent = (index - 1) >> 1; index > 0 && !this.isWorse(parent, key, score); parent = (index - 1) >> 1) {
      this.put(index, this.keys[parent], this.scores[parent]);
      index = parent;
    }
    this.put(index, key, score);
  }

  private sink(key: number, score: number): void {
    let index = 0;
    for (let child = 1; child < this.size; child = 2 * index + 1) {
      if (child + 1 < this.size && this.isWorse(child + 1, this.keys[child], this.scores[child])) child++;
      if (!this.isWorse(child, key, score)) break;
      this.put(index, this.keys[child], this.scores[child]);
      index = child;
    }
    this.put(index, key, score);
  }

  private put(index: number, key: number, score: number): void {
    this.keys[index] = key;
    this.scores[index] = score;
  }
}

/** The indexes of the `count` highest scores, best first, among those with a 1 in `allowed`. */
export function topIndexes(scores: ArrayLike<number>, count: number, allowed?: Uint8Array): Int32Array {
  const top = new TopK(Math.min(count, scores.length));
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] >= top.floor && (!allowed || allowed[index])) top.offer(index, scores[index]);
  }
  return top.take().keys;
}
