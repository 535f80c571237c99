import type { Runner } from "../runner.ts";
import { arities, type Flags, readCommand } from "../script-flags.ts";

const FLAGS: Flags = {
  program: "jest",
  kept: new Map([
    ...arities("one", "--config --rootDir --preset --env --testEnvironment --testTimeout --maxWorkers"),
    ...arities("many", "--projects --selectProjects --ignoreProjects --roots --setupFiles --setupFilesAfterEnv"),
    ...arities("many", "--testMatch --testRegex --testPathIgnorePatterns"),
    ...arities("none", "--runInBand --forceExit --ci --clearMocks --resetMocks --restoreMocks --no-watchman"),
  ]),
  longNames: { "-c": "--config", "-i": "--runInBand", "-w": "--maxWorkers" },
  replacedBy: { "--runInBand": "--maxWorkers" },
};

export const readScript: Runner["readScript"] = (command) => readCommand(FLAGS, command);
