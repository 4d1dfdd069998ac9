const MOST_REMEMBERED = 50_000;
/** From this length on, V8 may hold a string as a slice, which keeps the whole text that it came from alive. */
const SHORTEST_SLICE = 13;

/**
 * Remembers what a function gave for the latest words, but for undefined. It forgets them all when it is full: an LRU cache would cost
 * more for each look-up than that loses.
 */
export function memoised<Value>(compute: (word: string) => Value, most = MOST_REMEMBERED): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    let value = known.get(word);
    if (value === undefined) {
      if (known.size === most) known.clear();
      const copy = word.length < SHORTEST_SLICE ? word : Buffer.from(word).toString();
      value = compute(copy);
      if (value !== undefined) known.set(copy, value);
    }
    return value;
  };
}
