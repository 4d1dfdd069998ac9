/** Keeps the `count` highest scores of those offered. Of equal scores, the lower key wins. NaN and −∞ are never kept. */
export class Top {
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

  private isWorse(place: number, key: number, score: number): boolean {
    return this.scores[place] < score || (this.scores[place] === score && this.keys[place] > key);
  }

  // A binary heap with the worst entry at its root.
  private rise(from: number, key: number, score: number): void {
    let place = from;
    for (let parent = (place - 1) >> 1; place > 0 && !this.isWorse(parent, key, score); parent = (place - 1) >> 1) {
      this.put(place, this.keys[parent], this.scores[parent]);
      place = parent;
    }
    this.put(place, key, score);
  }

  private sink(key: number, score: number): void {
    let place = 0;
    for (let child = 1; child < this.size; child = 2 * place + 1) {
      if (child + 1 < this.size && this.isWorse(child + 1, this.keys[child], this.scores[child])) child++;
      if (!this.isWorse(child, key, score)) break;
      this.put(place, this.keys[child], this.scores[child]);
      place = child;
    }
    this.put(place, key, score);
  }

  private put(place: number, key: number, score: number): void {
    this.keys[place] = key;
    this.scores[place] = score;
  }
}

/** The places of the `count` highest scores, best first, among those with a 1 in `allowed`. */
export function topPlaces(scores: ArrayLike<number>, count: number, allowed?: Uint8Array): Int32Array {
  const top = new Top(Math.min(count, scores.length));
  for (let place = 0; place < scores.length; place++) {
    if (scores[place] >= top.floor && (!allowed || allowed[place])) top.offer(place, scores[place]);
  }
  return top.take().keys;
}
