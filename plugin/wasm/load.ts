// Loads kernels. Each gets a memory of its final size, because growing one detaches an ArrayBuffer, and from the first
// such detachment on, V8 checks every access to every typed array in that thread: plain loops then take 60% longer.

import { readFileSync } from "node:fs";
import { builtFile } from "../common/built.js";
import { RevectorError } from "../common/errors.js";

const modules = new Map<string, WebAssembly.Module>();

/** Addresses are 32 bits wide. */
const MOST_BYTES = 2 ** 32;
const PAGE_BYTES = 2 ** 16;

export type Kernel<Exports> = Exports & { memory: WebAssembly.Memory };

/** A global that is left at 0 would have the kernel write over another array, so each must be among `placed`. */
function instantiate<Exports>(name: string, bytes: number, placed: string[]): Kernel<Exports> {
  if (!(bytes <= MOST_BYTES)) {
    const needed = `${(bytes / 2 ** 30).toFixed(1)} GiB`;
    throw new RevectorError("too-large", `A model needs ${needed}, past the limit of 4 GiB. Index less data at once.`);
  }
  let module = modules.get(name);
  if (!module) {
    module = new WebAssembly.Module(readFileSync(builtFile(`kernels/${name}.wasm`)));
    modules.set(name, module);
  }
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const globals = Object.keys(exports).filter((global) => exports[global] instanceof WebAssembly.Global);
  const odd = [...globals, ...placed].filter((global) => globals.includes(global) !== placed.includes(global));
  if (odd.length > 0) throw new Error(`The kernel "${name}" and the arrays given to it differ in: ${odd.join(", ")}.`);
  return exports as Kernel<Exports>;
}

/** A fresh instance, with a memory of `bytes`, of a `<name>.kernel.ts` that takes its addresses as arguments. */
export function loadKernel<Exports>(name: string, bytes = 0): Kernel<Exports> {
  return instantiate(name, bytes, []);
}

/** A kernel, and views of its whole memory. */
export interface Scratch<Exports> {
  run: Kernel<Exports>;
  bytes: Int8Array;
  integers: Int32Array;
  floats: Float32Array;
}

/** For a kernel that keeps nothing between uses: gives an instance with at least `bytes`, the last one if that has. */
export function scratchKernel<Exports>(name: string): (bytes: number) => Scratch<Exports> {
  let scratch: Scratch<Exports> | undefined;
  return (bytes) => {
    if (scratch && bytes <= scratch.bytes.length) return scratch;
    // Pages that are never written take no memory.
    const run = loadKernel<Exports>(name, Math.max(bytes, Math.min(1.5 * bytes, MOST_BYTES)));
    const { buffer } = run.memory;
    scratch = { run, bytes: new Int8Array(buffer), integers: new Int32Array(buffer), floats: new Float32Array(buffer) };
    return scratch;
  };
}

type Numbers = Uint8Array | Int16Array | Uint16Array | Int32Array | Float32Array | Float64Array;
type Kind<Values> = { new (buffer: ArrayBuffer, start: number, length: number): Values; BYTES_PER_ELEMENT: number };
export type ArraySpec<Values = Numbers> = [kind: Kind<Values>, length: number];

export interface KernelInstance<Exports, Plan> {
  run: Exports;
  arrays: { [Name in keyof Plan]: Plan[Name] extends ArraySpec<infer Values> ? Values : Plan[Name] };
}

const CACHE_LINE = 64;

/**
 * A fresh kernel with arrays in its memory: copies of those given, and zeros for a kind and a length. The kernel's
 * global of the same name gets the address of each. Nothing is at 0, and each may be overrun by a cache line.
 */
export function loadKernelWith<Exports>(
  name: string,
): <Plan extends Record<string, Numbers | ArraySpec>>(plan: Plan) => KernelInstance<Exports, Plan> {
  return (plan) => {
    let end = CACHE_LINE;
    const placed = Object.entries(plan).map(([global, part]) => {
      const [kind, length] = Array.isArray(part) ? part : [part.constructor as Kind<Numbers>, part.length];
      const start = end;
      end += CACHE_LINE * (1 + Math.ceil((kind.BYTES_PER_ELEMENT * length) / CACHE_LINE));
      return { global, part, kind, start, length };
    });
    const run = instantiate<Exports>(name, end, Object.keys(plan));
    const arrays = placed.map(({ global, part, kind, start, length }) => {
      (run as Record<string, unknown> as Record<string, WebAssembly.Global>)[global].value = start;
      const array = new kind(run.memory.buffer, start, length);
      if (!Array.isArray(part)) array.set(part);
      return [global, array];
    });
    return { run, arrays: Object.fromEntries(arrays) };
  };
}
