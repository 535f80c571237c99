/** A second signal finds no handler, and ends the process at once. */
export function firstSignal(): Promise<void> {
  return new Promise((resolve) => {
    const heard = (): void => {
      process.off("SIGTERM", heard).off("SIGINT", heard);
      resolve();
    };
    process.on("SIGTERM", heard).on("SIGINT", heard);
  });
}
