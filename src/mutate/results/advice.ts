// What a surviving mutant says about the tests, and the test that would kill it.
import { isAnonymous } from "../../model/anonymous.ts";
import { quoteCode } from "../../model/phrases.ts";
import type { Weakness } from "../../model/weakness.ts";
import type { OperatorName, PlannedMutant } from "../plan/mutant.ts";

const BY_OPERATOR: Partial<Record<OperatorName, Weakness>> = {
  fallback: "fallback",
  "default-parameter": "fallback",
  "optional-chain": "fallback",
  boundary: "boundary",
  "remove-write": "state",
  "remove-call": "state",
};
const BY_ROLE = { refuses: "illegal-input", enumerates: "enumeration", acts: "state", bounds: "boundary" } as const;
const ANCHORED = /^\w*[/"']+\^/;

export function weaknessOf({ operator, role }: PlannedMutant): Weakness {
  return BY_OPERATOR[operator] ?? (role ? BY_ROLE[role] : "other");
}

export function adviceFor(mutant: PlannedMutant): string {
  const { operator, original, replacement, holder, role } = mutant;
  const code = quoteCode(mutant.subject ?? original);
  const call = holder && !isAnonymous(holder.name) ? `Call ${quoteCode(holder.name)}` : "Use this code";
  switch (operator) {
    case "fallback":
      return `${call} with ${code} missing, and assert on the value that the fallback gives.`;
    case "default-parameter":
      return `${call} without ${code}, and assert on a result that depends on its default, ${quoteCode(original)}.`;
    case "optional-chain":
      return `${call} with ${code} null or undefined, and assert on the result.`;
    case "boundary":
      return `${call} exactly at the boundary, where ${code}, and assert which side it falls on.`;
    case "remove-write":
      return `${call}, then read back what it wrote to ${code}, and assert on it.`;
    case "remove-call":
      return `${call}, then assert on the effect of ${code}.`;
    case "remove-throw":
      return `${call} with the illegal input that leads here, and assert that it throws this error.`;
    case "remove-case":
      return `${call} where ${code}, and assert on what only that case does; a table can walk them all.`;
    case "regex-anchor":
      return `Give a valid text with junk ${ANCHORED.test(replacement) || !ANCHORED.test(original) ? "after" : "before"} it, and assert that ${code} refuses it.`;
    case "empty-body":
      return role === "acts"
        ? `${call}, then read back the state that it changes: the tests pass with this body emptied.`
        : `${call} and assert on the exact result: the tests pass with this body emptied.`;
    case "force-condition":
    case "negate-condition":
    case "comparison":
    case "logical":
      return `${call} ${inputFor(mutant, code)}, and assert ${role === "refuses" ? "whether it throws" : "on what differs"}.`;
    case "arithmetic":
      return `${call} with numbers for which ${code} and ${quoteCode(replacement)} differ, and assert the exact result.`;
    default:
      if (role === "bounds") return `${call} with the nearest value on each side of ${code}, and assert on both.`;
      if (mutant.subject) return `${call} ${inputFor(mutant, code)}, and assert on what differs.`;
      if (role === "refuses") return `${call} with illegal input, and assert on the error, which holds ${code}.`;
      if (role === "enumerates") return `Walk every entry in a table test, and assert on the one with ${code}.`;
      return `${call} and assert on a result that depends on ${code}.`;
  }
}

function inputFor({ operator, replacement }: PlannedMutant, code: string): string {
  if (operator === "logical") return `with just one side of ${code} true`;
  if (operator === "force-condition") return `where ${code} is ${/^\s*true/i.test(replacement) ? "false" : "true"}`;
  return `once where ${code} is true and once where it is false`;
}
