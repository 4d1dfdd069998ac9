import { readFileSync } from "node:fs";
import { builtFile } from "../common/built.js";
import { RevectorError } from "../common/errors.js";

const modules = new Map<string, WebAssembly.Module>();

/** Addresses are 32 bits wide. */
const MOST_BYTES = 2 ** 32;

type Kernel<Exports> = Exports & { memory: WebAssembly.Memory };

/** A global that is left at 0 would have the kernel write over another array, so each must be among `placed`. */
function instantiate<Exports>(name: string, placed: string[]): Kernel<Exports> {
  let module = modules.get(name);
  if (!module) {
    module = new WebAssembly.Module(readFileSync(builtFile(`kernels/${name}.wasm`)));
    modules.set(name, module);
  }
  const { exports } = new WebAssembly.Instance(module);
  const globals = Object.keys(exports).filter((global) => exports[global] instanceof WebAssembly.Global);
  const odd = [...globals, ...placed].filter((global) => globals.includes(global) !== placed.includes(global));
  if (odd.length > 0) throw new Error(`The kernel "${name}" and the arrays given to it differ in: ${odd.join(", ")}.`);
  return exports as Kernel<Exports>;
}

/** A fresh instance, with its own memory, of a `<name>.kernel.ts` that takes its addresses as arguments. */
export function loadKernel<Exports>(name: string): Kernel<Exports> {
  return instantiate(name, []);
}

/** Grows a kernel's memory to at least `bytes`. Growth detaches the views made before. */
export function reserve(memory: WebAssembly.Memory, bytes: number): void {
  if (!(bytes <= MOST_BYTES)) {
    const needed = `${(bytes / 2 ** 30).toFixed(1)} GiB`;
    throw new RevectorError("too-large", `A model needs ${needed}, past the limit of 4 GiB. Index less data at once.`);
  }
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / 2 ** 16));
}

type Numbers = Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array;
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
    const run = instantiate<Exports>(name, Object.keys(plan));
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
