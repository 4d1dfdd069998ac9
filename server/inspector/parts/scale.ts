/** Maps the least of `values` to `from` and the greatest to `to`, linearly. Equal values go to the middle. */
export function scaleOf(values: number[], from: number, to: number): (value: number) => number {
  const [least, greatest] = [Math.min(...values), Math.max(...values)];
  return (value) => from + (to - from) * (greatest > least ? (value - least) / (greatest - least) : 0.5);
}
