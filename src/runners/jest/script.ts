import type { Runner } from "../runner.ts";
import { type Flags, readCommand } from "../script-flags.ts";

const FLAGS: Flags = {
  program: "jest",
  longNames: {
    "-c": "config",
    "-i": "runInBand",
    "-w": "maxWorkers",
    "-t": "testNamePattern",
    "-u": "updateSnapshot",
    "-o": "onlyChanged",
    "-f": "onlyFailures",
  },
  runsNoTest: /^(--(version|help|init|clear-?[cC]ache|show-?[cC]onfig|list-?[tT]ests)|-[vh])$/,
  dropped:
    /^(watch|watchAll|watchPlugins|notify|notifyMode|reporters|json|outputFile|testResultsProcessor|(collectC|c)overage\w*|forceCoverageMatch|shard|only(Changed|Failures)|changedSince|lastCommit)$/,
  switches:
    /^(watch|watchAll|notify|json|(collectC|c)overage|only(Changed|Failures)|lastCommit|runInBand|ci|verbose|silent|forceExit|detectOpenHandles|passWithNoTests|updateSnapshot|colors?|cache|(clear|reset|restore)Mocks)$/,
  lists:
    /^(reporters|watchPlugins|coverage(Reporters|PathIgnorePatterns)|forceCoverageMatch|(selectP|ignoreP|p)rojects|roots|setupFiles\w*|test(Match|Regex|Path\w+s?))$/,
  replacedBy: { runInBand: "maxWorkers" },
};

export const readScript: Runner["readScript"] = (command) => readCommand(FLAGS, command);
