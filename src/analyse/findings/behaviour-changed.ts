import type { Failure } from "../../model/change.ts";
import { aroundDifference } from "../../model/compared.ts";
import type { Context } from "../context.ts";
import type { Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

const MOST_QUOTED = 100;

/** What differs in every run. A reader accepts a message, so with these in it no acceptance would outlast its run. */
const FLEETING = [
  // Python's default repr, also where pytest has cut it short, and that of a mock.
  /(?<= at 0x|\.\.\.[ at]{0,4}0?x)[\da-f]{6,}(?=[>;,])/gi,
  /(?<=\.\.\.)[\da-f]{6,16}(?=>)/gi,
  /(?<= id=')\d{9,}(?='>)/g,
  // A pointer into Go's heap.
  /(?<=\b0x)(?:c0|140)0[\da-f]{7}\b/g,
  /(?<=\bproofline-[a-z]{1,20}-)[\da-z]+-\w{6}\b/g,
  /(?<=\bpytest-of-)[^/\\]{1,64}[/\\]+pytest-\d+/g,
];

const flat = (text: string): string =>
  FLEETING.reduce((rest, pattern) => rest.replace(pattern, "…"), text.replace(/\s+/g, " ").trim());

function describe(failure: Failure | undefined): string {
  if (!failure) return "";
  const said = flat(failure.message).replace(/\.$/, "");
  if (failure.expected === undefined || failure.actual === undefined)
    return ` It says: ${said.slice(0, MOST_QUOTED)}${said.length > MOST_QUOTED ? "…" : "."}`;
  const { expected, actual } = aroundDifference(
    { expected: flat(failure.expected), actual: flat(failure.actual) },
    MOST_QUOTED,
  );
  return ` It expected ${expected}, and now gets ${actual}.`;
}

export function behaviourChanged({ facts }: Context): Raised[] {
  const open = (facts.verification?.change?.broken ?? []).filter(({ accepted }) => !accepted);
  return open.map(({ file, name, line, failure }) => {
    const seen = `The base's version of this ${name === undefined ? "file" : "test"} passed there, and fails on the new code.`;
    const message = `${seen}${describe(failure)} Mend the code, or if that is meant, have a person accept it with --accept ${file}.`;
    return { file, line, name, message };
  });
}

export const rule: Rule = {
  code: "behaviour-changed",
  rank: 135,
  level: "warn",
  strict: true,
  kind: "change",
  waivable: false,
  configurable: true,
  title: "Behaviour changed",
  seen: "A test passed at the base, and the base's version of it fails on the new code.",
  advice: "Mend the code. If the behaviour was meant to change, a person gives `--accept FILE`.",
  explanation: [
    "`proofline check` and `verify --base` run the base's tests, with its fixtures and runner config, on the new code. So an easier input, a new expected value, a mock or a retry cannot hide what changed. The message has the value that the old test expects, and the one that it now gets. It accuses nobody.",
    "Renamed functions and moved files are applied to the old test first. It is not raised where a result only gained fields that the new test asserts, nor where the branch's own version of the test fails too.",
  ],
  find: behaviourChanged,
};
