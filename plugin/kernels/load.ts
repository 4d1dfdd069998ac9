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
