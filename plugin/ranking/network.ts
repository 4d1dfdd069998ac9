import { loadKernel, reserve } from "../kernels/load.js";

/** The width of the hidden layer. Unit 0 is linear. */
export const UNITS = 16;

interface RankingKernel {
  gather(
    items: number,
    strengths: number,
    count: number,
    rowOf: number,
    column: number,
    weights: number,
    weightCount: number,
  ): void;
  compress(rows: number, count: number, width: number, columns: number): void;
  forward(
    rows: number,
    count: number,
    width: number,
    weights: number,
    units: number,
    hidden: number,
    scores: number,
  ): void;
  backward(
    rows: number,
    count: number,
    width: number,
    weights: number,
    units: number,
    hidden: number,
    slopes: number,
    gradient: number,
  ): void;
}

/** The kernel, with a named area of its memory for each of the sizes, which count floats. No area is at address 0. */
export function openNetwork<Name extends string>(
  sizes: Record<Name, number>,
): { kernel: RankingKernel; areas: Record<Name, Float32Array> } {
  const kernel = loadKernel<RankingKernel>("ranking");
  const entries = Object.entries<number>(sizes);
  const bytesOf = (floats: number): number => 16 * Math.ceil(floats / 4);
  let end = 16;
  reserve(
    kernel.memory,
    entries.reduce((sum, [, floats]) => sum + bytesOf(floats), end),
  );
  const areas = entries.map(([name, floats]) => {
    const area = new Float32Array(kernel.memory.buffer, end, floats);
    end += bytesOf(floats);
    return [name, area];
  });
  return { kernel, areas: Object.fromEntries(areas) };
}
