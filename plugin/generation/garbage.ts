// V8 lets its heap grow up to fourfold between collections, and a server that replaces its cached rows or its generation
// would hold that much. Node has no call that asks for a collection without a flag or a pause. But V8 starts one, in
// small steps, once the memory of array buffers has grown by 64 MiB, and a buffer that nobody touches takes no memory.

const TRIGGER_BYTES = 2 ** 27;
/** This much may leave the caches between two collections. */
const MOST_GARBAGE_BYTES = 2 ** 26;

let garbageBytes = 0;

export function startCollection(): void {
  garbageBytes = 0;
  Buffer.allocUnsafeSlow(TRIGGER_BYTES);
}

/** Counts bytes that are no longer in use. */
export function noteGarbage(bytes: number): void {
  garbageBytes += bytes;
  if (garbageBytes > MOST_GARBAGE_BYTES) startCollection();
}
