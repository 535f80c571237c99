import type { Part } from "../model/evidence.ts";
import * as listed from "./findings/index.ts";
import type { Rule } from "./rule.ts";

export const RULES: readonly Rule[] = Object.values(listed).sort((a, b) => a.rank - b.rank);

/** Undefined for a code of a later release, as a baseline may hold. */
export function ruleFor(code: string): Rule | undefined {
  return RULES.find((rule) => rule.code === code);
}

export function codesThatAre(trait: "waivable" | "configurable"): string[] {
  return RULES.filter((rule) => rule[trait]).map(({ code }) => code);
}

/** The codes whose facts were not recorded, as an earlier release ran some of the tests. */
export function codesUnseenIn(parts: readonly Part[]): string[] {
  const watched = parts.filter(({ tests }) => tests.some(({ contacts }) => contacts !== null));
  const oldest = Math.min(...watched.map(({ revision = 1 }) => revision));
  return RULES.filter(({ needsRevision = 1 }) => needsRevision > oldest).map(({ code }) => code);
}
