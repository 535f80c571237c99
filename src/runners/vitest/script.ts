import type { Runner } from "../runner.ts";
import { arities, type Flags, readCommand } from "../script-flags.ts";

const FLAGS: Flags = {
  program: "vitest",
  kept: new Map([
    ...arities("one", "--config --root --dir --project --workspace --mode --environment --configLoader --exclude"),
    ...arities("one", "--pool --maxWorkers --testTimeout --test-timeout --hookTimeout --retry"),
    ...arities("none", "--globals --dom --no-isolate --no-file-parallelism --fileParallelism --isolate"),
  ]),
  longNames: { "-c": "--config", "-r": "--root" },
};

export const readScript: Runner["readScript"] = (command) => readCommand(FLAGS, command);
