export type Queue = <Result>(work: () => Promise<Result> | Result, signal: AbortSignal) => Promise<Result>;

/** Work starts once all that came before it has ended. Work that is cancelled while it waits never starts. */
export function createQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work, signal) => {
    const result = last.then(() => {
      signal.throwIfAborted();
      return work();
    });
    last = result.catch(() => {});
    return result;
  };
}
