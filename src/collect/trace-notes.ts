import type { Facts } from "../model/evidence.ts";
import { listSome, plural } from "../model/phrases.ts";
import type { TestEvidence } from "../model/test-evidence.ts";
import { hasScript } from "../source/kinds.ts";
import { isTraced } from "./probe/trace.ts";

/** Says why `--trace` gave no trace where the user would look for one. */
export function notesOnTrace(pattern: string, { tests }: Pick<Facts, "tests">): string[] {
  const flag = `--trace ${JSON.stringify(pattern)}`;
  const matching = tests.filter(({ file, name, trace }) => trace || isTraced(pattern, file, name));
  const only = "Only the tests of JavaScript runners can be traced.";
  if (matching.length === 0) {
    const cannot = tests.some(({ file }) => !hasScript(file)) ? ` ${only}` : "";
    return [
      `${flag} matches no test of this run, so nothing was traced. Give a part of "file > suite > name", or a regular expression.${cannot}`,
    ];
  }
  const untraced = matching.filter(({ trace }) => !trace);
  const noteOn = (keeps: (test: TestEvidence) => boolean, why: string): string[] => {
    const names = untraced.filter(keeps).map(({ name }) => name);
    return names.length > 0
      ? [`${flag} matches ${plural(names.length, "test")} with no trace: ${listSome(names)}. ${why}`]
      : [];
  };
  return [
    ...noteOn(({ file }) => !hasScript(file), only),
    ...noteOn(({ file }) => hasScript(file), "A test has none if it was skipped, did not end, or ran without probes."),
  ];
}
