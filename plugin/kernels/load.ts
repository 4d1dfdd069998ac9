import { readFileSync } from "node:fs";
import { builtFile } from "../built.js";

const modules = new Map<string, WebAssembly.Module>();

/** A fresh instance, with its own memory, of `assembly/<name>.ts`. */
export function loadKernel<Exports>(name: string): Exports & { memory: WebAssembly.Memory } {
  let module = modules.get(name);
  if (!module) {
    module = new WebAssembly.Module(readFileSync(builtFile(`kernels/${name}.wasm`)));
    modules.set(name, module);
  }
  return new WebAssembly.Instance(module).exports as Exports & { memory: WebAssembly.Memory };
}

/** Grows a kernel's memory to at least `bytes`. Growth detaches the views made before. */
export function reserve(memory: WebAssembly.Memory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / 2 ** 16));
}

type Numbers = Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array;
type Kind<Values> = { new (buffer: ArrayBuffer, start: number, length: number): Values; BYTES_PER_ELEMENT: number };
export type Room<Values = Numbers> = [kind: Kind<Values>, length: number];

export interface Loaded<Exports, Plan> {
  run: Exports;
  arrays: { [Name in keyof Plan]: Plan[Name] extends Room<infer Values> ? Values : Plan[Name] };
}

const CACHE_LINE = 64;

/**
 * A fresh kernel with arrays in its memory: copies of those given, and zeros for a kind and a length. The kernel's
 * global of the same name gets the address of each. Nothing is at 0, and each may be overrun by a cache line.
 */
export function loadKernelWith<Exports>(
  name: string,
): <Plan extends Record<string, Numbers | Room>>(plan: Plan) => Loaded<Exports, Plan> {
  return (plan) => {
    const run = loadKernel<Exports>(name);
    let end = CACHE_LINE;
    const placed = Object.entries(plan).map(([global, part]) => {
      const [kind, length] = Array.isArray(part) ? part : [part.constructor as Kind<Numbers>, part.length];
      const start = end;
      end += CACHE_LINE * (1 + Math.ceil((kind.BYTES_PER_ELEMENT * length) / CACHE_LINE));
      return { global, part, kind, start, length };
    });
    reserve(run.memory, end);
    const arrays = placed.map(({ global, part, kind, start, length }) => {
      (run as Record<string, unknown> as Record<string, WebAssembly.Global>)[global].value = start;
      const array = new kind(run.memory.buffer, start, length);
      if (!Array.isArray(part)) array.set(part);
      return [global, array];
    });
    return { run, arrays: Object.fromEntries(arrays) };
  };
}
