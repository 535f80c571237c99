import type { Runner } from "../runner.ts";
import { type Flags, readCommand } from "../script-flags.ts";

const FLAGS: Flags = {
  program: "vitest",
  longNames: { "-c": "config", "-r": "root", "-w": "watch", "-t": "testNamePattern", "-u": "update" },
  runsNoTest: /^(bench|list|init|--(version|help|clear-?[cC]ache|merge-?[rR]eports(=.*)?)|-[vh])$/,
  commands: /^(run|watch|dev)$/,
  dropped: /^(run|watch|ui|open|standalone|inspect(Brk)?|shard|changed|(api|reporters?|outputFile|coverage)(\..*)?)$/,
  switches:
    /^(run|watch|ui|open|standalone|inspect(Brk)?|coverage(\.(enabled|all|clean\w*|skipFull|reportOnFailure|allowExternal|thresholds\.(100|perFile|autoUpdate)))?|typecheck(\.(enabled|only))?|globals|dom|isolate|fileParallelism|passWithNoTests|allowOnly|update|logHeapUsage|hideSkippedTests|color)$/,
};

export const readScript: Runner["readScript"] = (command) => {
  // Vite+ hands `vp test` and its arguments to the project's Vitest.
  const [program, task, ...rest] = command.words;
  return readCommand(FLAGS, program === "vp" && task === "test" ? { ...command, words: ["vitest", ...rest] } : command);
};
