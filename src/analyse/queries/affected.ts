// Which test files a change can affect, by what they did in the last run. When unsure, it takes more.

import { isByProduct } from "../../model/by-product.ts";
import { combine } from "../../model/combine.ts";
import type { Rules } from "../../model/config.ts";
import type { Evidence } from "../../model/evidence.ts";
import { JUDGMENTS_FILE } from "../../model/judgments.ts";
import { contextOf } from "../context.ts";
import { testsToPassOver } from "./affected/cases.ts";
import { Selector, type WorkingTree } from "./affected/selector.ts";
import { sinceRun } from "./affected/since-run.ts";

export interface Affected {
  /** Paths from the root, sorted. */
  files: string[] | "all";
  /** Why it took more than the changed functions reach. */
  reasons: string[];
  /** For some of `files`, the names of tests that the change cannot reach. */
  passOver?: Record<string, string[]>;
}

export interface Choosing {
  /** The tests that use such a file are taken even where the last run already saw it as it is. */
  needsProof?(path: string): boolean;
  /** Whether the file has anywhere to keep a value from one test to the next. With it, tests are chosen by case. */
  holdsState?(path: string): boolean;
}

export function everything(why: string): Affected {
  return { files: "all", reasons: [`Taking every test file, as ${why}.`] };
}

export function affectedBy(
  tree: WorkingTree,
  evidence: Evidence,
  rules: Rules,
  { needsProof, holdsState }: Choosing = {},
): Affected {
  const context = contextOf(combine(evidence), { rules });
  const { facts } = context;
  if (!facts.tests.some(({ touches }) => touches)) return everything("the last run has no per-test facts");
  const since = sinceRun(tree, facts);
  if (!since) return everything("git does not know the commit of the last run");

  const selector = new Selector(tree, context, evidence.sources);
  // Tests that a filter skipped by name are in a file that ran, and could be anywhere.
  const isVouchedFor = since.isExact && facts.parts.every(({ filter }) => !filter || filter.leftOut);
  const picked = new Set<string>();
  const reasons = new Set<string>();
  const whole = new Set<string>();
  const changedFunctions: number[] = [];
  function add(paths: string[], reason?: string): void {
    for (const path of paths) whole.add(path);
    if (reason && paths.length > 0) reasons.add(reason);
  }
  for (const path of new Set([...tree.changed, ...since.changed])) {
    if (tree.isOutput(path) || isByProduct(path) || path === JUDGMENTS_FILE) continue;
    const reached = selector.reachedBy(path);
    if (typeof reached !== "string") {
      add(reached.whole);
      for (const each of reached.entering?.files ?? []) picked.add(each);
      changedFunctions.push(...(reached.entering?.functions ?? []));
    } else if (since.changed.has(path) || !isVouchedFor) return everything(reached);
    else if (needsProof?.(path)) {
      const users = selector.knownUsersOf(path);
      if (users.length === 0) return everything(reached);
      add([...users, ...selector.failing]);
    } else
      add(
        selector.failing,
        `The last run already saw ${path} as it is, so only tests that did not pass then are taken for it.`,
      );
    if (selector.isSource(path))
      add(selector.unsureOf(path), "Test files are included where the last run does not show all that they use.");
  }
  const files = [...new Set([...picked, ...whole])].filter((path) => tree.text(path) !== undefined).sort();
  if (!holdsState) return { files, reasons: [...reasons] };
  const passOver = files.flatMap((path) => {
    const file = whole.has(path) ? undefined : context.testFiles.get(path);
    const names =
      file && !file.evidence?.sharedProcess ? testsToPassOver(context, file, changedFunctions, holdsState) : [];
    return names.length > 0 ? [[path, names]] : [];
  });
  return { files, reasons: [...reasons], passOver: Object.fromEntries(passOver) };
}
