// The facts of one package's tests, from Go's events and the probe's logs.
import { basename } from "node:path";
import { errorOfGoTest, type GoTest } from "../../../formats/readers/go-events.ts";
import type { Facts } from "../../../model/evidence.ts";
import { pack } from "../../../model/int-set.ts";
import { groupBy } from "../../../model/lists.ts";
import type { Contact, Scope, TestError, TestEvidence } from "../../../model/test-evidence.ts";
import type { Outcome } from "../../../model/words.ts";
import { ownerOf } from "../../../ownership/owner-path.ts";
import type { ContactReader } from "./contacts.ts";
import { type Coverage, touchesOf } from "./coverage.ts";
import { faultsOf } from "./faults.ts";
import type { Hits, TestWork } from "./logs.ts";
import { isBad, type Result } from "./rerun.ts";
import type { Attempt, Suite, Target } from "./suite.ts";
import type { DeclaredTest } from "./test-file.ts";

export interface Assembly {
  suite: Suite;
  coverage: Coverage;
  contacts: ContactReader;
  facts: Facts;
  /** The names of the tests that may have started a program that was not measured. */
  starters: string[];
}

const UNSEEN = { touches: null, scopes: [], assertions: null, checks: [], contacts: null };

function errorOf(test: GoTest, { testFiles, code }: Target): TestError | undefined {
  const error = errorOfGoTest(test);
  if (!error) return undefined;
  const places = [...`${error.message}\n${error.stack}`.matchAll(/([^\s/\\]+\.go):(\d+)/g)].flatMap(([, name, line]) =>
    [...testFiles, ...code].filter((path) => basename(path) === name).map((file) => ({ file, line: Number(line) })),
  );
  return { ...error, at: places.find(({ line }) => line > 0) };
}

function addScope({ facts, coverage }: Assembly, kind: Scope["kind"], hits: Hits): number[] {
  const touches = touchesOf(coverage, hits);
  return touches.length > 0 ? [facts.scopes.push({ kind, touches }) - 1] : [];
}

/** Null where it executed nothing and may have been right not to. */
async function contactsOf(
  { coverage, contacts }: Assembly,
  target: Target,
  { name, kind }: DeclaredTest,
  { own, overlapped }: TestWork,
  subtests: GoTest[],
): Promise<Contact[] | null> {
  const ran = [...own.keys(), ...overlapped.keys()];
  if (ran.some((id) => coverage.measured.has(id))) return contacts.outward(target, name);
  const reach = await contacts.reach(target, name);
  const found: Contact[] = ran.length > 0 ? [...new Set([...reach.contacts, "ignored-code" as const])] : reach.contacts;
  const hadNothingToRun =
    subtests.some(({ outcome }) => outcome === "skipped") || (kind === "Fuzz" && subtests.length === 0);
  return found.length === 0 && (reach.looksOutside || hadNothingToRun) ? null : found;
}

/** Go says nothing of a test that a filter left out, or where TestMain decided to run nothing. */
function outcomeIfSilent({ args }: Suite, run: Attempt): Outcome {
  return run.outcome === "passed" || args.names.has("run") || args.names.has("skip") ? "skipped" : "no-result";
}

async function addTests(assembly: Assembly, target: Target, { measured, plain }: Result): Promise<void> {
  const { suite, coverage, facts } = assembly;
  const run = plain ?? measured;
  const byFunction = groupBy(run.tests, ({ titles }) => titles[0]);
  const inMain = addScope(assembly, "file", measured.work.main);

  async function workOf(declared: DeclaredTest, events: GoTest[]): Promise<Partial<TestEvidence>> {
    const work = measured.work.tests.get(declared.name);
    if (plain && isBad(measured.latest.get(declared.name) ?? measured)) return { disturbed: true };
    if (!work?.hasEnded) return {};
    const subtests = events.filter(({ titles }) => titles.length > 1);
    const contacts = await contactsOf(assembly, target, declared, work, subtests);
    const hasPassed = events[0]?.outcome === "passed";
    if (hasPassed && contacts?.includes("child-process") && !work.hasCopy) assembly.starters.push(declared.name);
    return {
      touches: touchesOf(coverage, work.own),
      scopes: [...inMain, ...addScope(assembly, "widened", work.overlapped)],
      contacts,
    };
  }

  for (const { path: file, tests } of target.selected.filter(({ path }) => !target.broken.has(path))) {
    for (const declared of target.trimmed.get(file)?.tests ?? tests) {
      const { name, line, endLine, waivers, claims } = declared;
      const events = byFunction.get(name) ?? [];
      const place = { ...UNSEEN, file, line, endLine, grain: "case" as const };
      if (events.length === 0) facts.tests.push({ ...place, name, repeat: 0, outcome: outcomeIfSilent(suite, run) });
      const own = {
        ...(await workOf(declared, events)),
        ...(waivers.length + claims.length > 0 && { waivers, claims }),
      };
      for (const repeats of groupBy(events, ({ titles }) => titles.join(" > ")).values()) {
        for (const [repeat, test] of repeats.entries()) {
          const { titles, outcome, milliseconds } = test;
          const result = { name: titles.join(" > "), repeat, outcome, milliseconds, error: errorOf(test, target) };
          facts.tests.push({ ...place, ...result, ...(titles.length > 1 ? { subtest: true } : own) });
        }
      }
    }
  }
}

export async function addPackage(assembly: Assembly, target: Target, result: Result): Promise<void> {
  const { suite, coverage, facts } = assembly;
  const { config, files, sources } = suite.job;
  const run = result.plain ?? result.measured;
  facts.faults.push(...faultsOf(suite, target, run, result.plain === undefined));
  if (run.buildFailure === undefined) await addTests(assembly, target, result);
  if (result.plain) {
    const cause = result.measured.buildFailure?.split("\n").find((line) => !line.startsWith("# "));
    facts.notes.push(
      `${target.importPath} failed only while Proofline measured it, which is Proofline's fault. The outcomes are those of a plain run, and what ran there is not known in full.${cause ? ` Go said: ${cause}` : ""}`,
    );
  }
  const { linked } = result.measured.work;
  const loaded = linked.size > 0 ? pack([...linked].flatMap((id) => coverage.measured.get(id)?.index ?? [])) : null;
  const onlyImports = loaded !== null && suite.module.usesOnlyImports(target.importPath);
  for (const file of target.files) {
    const selected = target.selected.includes(file);
    // A file of helpers alone is no test file.
    if (file.tests.length === 0 && !ownerOf(file.path, config.conventions)) continue;
    const source = `${ownerOf(file.path, config.conventions)?.target}.go`;
    const isIgnored = files.includes(source) && !sources.includes(source);
    const isShared = selected && target.files.length > 1;
    facts.testFiles.push({
      ...file.facts,
      selected,
      loaded: selected ? loaded : null,
      ...(selected && onlyImports && { onlyImports }),
      ...(isShared && { sharedProcess: true }),
      ...(isIgnored && { targetIgnored: true }),
    });
  }
}
