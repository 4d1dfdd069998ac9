/** For a promise that is awaited later, or never if something else fails first: its failure then ends no process. */
export function awaitedLater<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => undefined);
  return promise;
}
