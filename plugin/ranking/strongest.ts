const tallies = new Int32Array(256);

/**
 * Moves the `count` items with the highest grades to the front, in their order, and returns how many there are. Of
 * equal grades the earlier wins. It takes linear time, where a heap would be most of the cost of a list.
 */
export function keepStrongest(items: Int32Array, grades: Uint8Array, size: number, count: number): number {
  if (size <= count) return size;
  tallies.fill(0);
  for (let place = 0; place < size; place++) tallies[grades[place]]++;
  let [lowest, room] = [255, count];
  while (tallies[lowest] < room) room -= tallies[lowest--];
  for (let place = 0, kept = 0; kept < count; place++) {
    if (grades[place] > lowest || (grades[place] === lowest && room-- > 0)) items[kept++] = items[place];
  }
  return count;
}
