// The facts of each test.
import { groupBy } from "../../../model/lists.ts";
import type { Check, Contact, Scope, TestEvidence } from "../../../model/test-evidence.ts";
import { lineOf } from "../../../source/languages/language.ts";
import { holds } from "../../../source/python/nodes.ts";
import { isDue } from "../../../test-syntax/python/reach.ts";
import { type Observed, observe } from "./checks.ts";
import type { Coverage } from "./coverage.ts";
import { errorOf } from "./failures.ts";
import type { FileEntry, TestEntry, Work } from "./journal.ts";
import type { Project } from "./project.ts";
import type { Definition, Site } from "./test-code.ts";

/** Where the product defines one of these, `a == a` asks it something. */
const COMPARING = /^__(eq|ne|lt|le|gt|ge)__$/;

export class TestAssembler {
  readonly scopes: Scope[] = [];
  readonly #project: Project;
  readonly #coverage: Coverage;
  readonly #isFiltered: boolean;
  readonly #scopeIndexes = { hook: new Map<Work, number[]>(), file: new Map<Work, number[]>() };
  readonly #observed = new Map<Work, Observed>();
  readonly #reached = new Set<Site>();

  /** `isFiltered`: some cases of a test may have been left out. */
  constructor(project: Project, coverage: Coverage, isFiltered: boolean) {
    this.#project = project;
    this.#coverage = coverage;
    this.#isFiltered = isFiltered;
  }

  /** Its index, or none for work that ran no product code. */
  #scope(kind: "hook" | "file", work: Work): number[] {
    let indexes = this.#scopeIndexes[kind].get(work);
    if (!indexes) {
      const touches = this.#coverage.touchesOf(work);
      indexes = touches.length > 0 ? [this.scopes.push({ kind, touches }) - 1] : [];
      this.#scopeIndexes[kind].set(work, indexes);
    }
    return indexes;
  }

  #observe(work: Work): Observed {
    const observed = this.#observed.get(work) ?? observe(this.#project, work);
    this.#observed.set(work, observed);
    for (const site of observed.reached) this.#reached.add(site);
    return observed;
  }

  #definitionOf({ definition }: TestEntry): Definition | undefined {
    return definition ? this.#project.testCode(definition.file)?.definitionAt(definition.line) : undefined;
  }

  #contacts(works: Work[], definitions: Definition[]): Contact[] {
    const uses = definitions.flatMap((each) => each.code.usesOf(each));
    const mocked = new Set(definitions.flatMap((each) => each.mocked ?? []));
    const records = works.flat();
    const contacts = new Set([
      ...records.flatMap((record) => record.contacts),
      ...uses.flatMap(({ name, contact }) => (name !== undefined && mocked.has(name) ? [] : contact)),
    ]);
    const isExcluded = ([path, lines]: [string, number[]]): boolean =>
      lines.some((line) => this.#project.source(path).excluded.has(line));
    if (records.some(({ lines }) => Object.entries(lines).some(isExcluded))) contacts.add("ignored-code");
    return [...contacts].sort();
  }

  #ownValues(definition: Definition, sites: Site[]): Pick<TestEvidence, "ownValues"> {
    const { imports } = definition.code;
    const copies = definition.code.copiesIn(definition, sites);
    if (!copies) return {};
    const files = copies.length > 0 ? [...imports.values()].flatMap((each) => this.#project.fileOf(each) ?? []) : [];
    return { ownValues: { copies, imports: [...new Set(files)] } };
  }

  /** What was seen of a test that was followed to its end. */
  #seen(test: TestEntry, file: FileEntry, definition: Definition | undefined): Partial<TestEvidence> {
    const { work, end } = test;
    if (!work || work.own.some(({ isPartial }) => isPartial)) return {};
    const { own, shared, forAll } = work;
    const ran = {
      touches: this.#coverage.touchesOf(own),
      scopes: [
        ...[file.top, ...forAll].flatMap((each) => this.#scope("file", each)),
        ...shared.flatMap((each) => this.#scope("hook", each)),
      ],
    };
    const observed = [own, ...shared].map((each) => this.#observe(each));
    const definitions = observed.flatMap((each) => [...each.definitions]);
    const sites = observed.flatMap((each) => [...each.checks.keys()]);
    // A plugin may run the test's body in another process, or not at all.
    const hasRun = definition && definitions.includes(definition);
    if (definition && !hasRun && ran.touches.length === 0) return {};
    const isKnown = hasRun && !observed.some(({ hasUnread }) => hasUnread);
    if (!isKnown || (end?.skippedSome && sites.length === 0)) return ran;

    const compares = own.some(({ entered }) => entered.some(([, , name]) => COMPARING.test(name)));
    const checks = observed.flatMap(({ checks: all }, at) =>
      [...all.values()].map(
        (check): Check => ({
          ...check,
          // A failure that a shared fixture swallowed is not this test's doing.
          swallowed: check.swallowed && at === 0,
          compares: compares && check.compares === "itself" ? "values" : check.compares,
        }),
      ),
    );
    return {
      ...ran,
      assertions: checks.reduce((sum, { count }) => sum + count, 0),
      checks,
      contacts: this.#contacts([own, ...shared], definitions),
      ...this.#ownValues(definition, sites),
    };
  }

  #evidence(test: TestEntry, file: FileEntry, repeat: number): TestEvidence {
    const { name, end, isDisturbed } = test;
    const outcome = end?.outcome ?? "no-result";
    const definition = this.#definitionOf(test);
    const notes = definition?.code.notes.filter(({ about }) => holds(about, definition.node)) ?? [];
    const isSkipped = outcome === "skipped";
    return {
      file: file.path,
      name,
      repeat,
      grain: "case",
      ...(definition?.code.path === file.path && { line: lineOf(definition.node), endLine: definition.endLine }),
      outcome,
      ...(end && { milliseconds: Math.round(end.milliseconds * 10) / 10 }),
      ...(end?.flaky && outcome === "passed" && { flaky: true }),
      ...(isDisturbed && { disturbed: true }),
      ...(end?.expectedFailure && outcome === "passed" && { expectedFailure: true }),
      touches: isSkipped ? [] : null,
      scopes: [],
      assertions: isSkipped ? 0 : null,
      checks: [],
      contacts: null,
      ...(!isSkipped && this.#seen(test, file, definition)),
      ...(end?.leaks.length && { leaks: end.leaks.map((each) => `a patch of ${each}`) }),
      ...(notes.some(({ waivers }) => waivers.length > 0) && { waivers: notes.flatMap(({ waivers }) => waivers) }),
      ...(notes.some(({ claims }) => claims.length > 0) && { claims: notes.flatMap(({ claims }) => claims) }),
      ...(end?.error && outcome === "failed" && { error: errorOf(this.#project, end.error) }),
    };
  }

  /** The lines of the assertions in a test's body that ran in none of its cases. */
  #unreached(definition: Definition, cases: TestEvidence[]): number[] {
    // A case that was skipped, cut short or left out might have reached more, and so might a child process.
    const isWhole = cases.every(({ outcome, contacts, name }) => {
      const mayHaveOthers = this.#isFiltered && /\[| > /.test(name);
      return outcome === "passed" && contacts && !contacts.includes("child-process") && !mayHaveOthers;
    });
    const { sites, node } = definition;
    return isWhole
      ? [
          ...new Set(
            sites.filter((site) => !this.#reached.has(site) && isDue(site, node, sites)).map(({ line }) => line),
          ),
        ]
      : [];
  }

  testsOf(files: FileEntry[]): TestEvidence[] {
    const all = files.flatMap((file) => {
      const seen = new Map<string, number>();
      return [...file.tests.values()].map((test) => {
        const repeat = seen.get(test.name) ?? 0;
        seen.set(test.name, repeat + 1);
        return { definition: this.#definitionOf(test), evidence: this.#evidence(test, file, repeat) };
      });
    });
    for (const [definition, group] of groupBy(all, (each) => each.definition)) {
      const cases = group.map(({ evidence }) => evidence);
      const unreached = definition ? this.#unreached(definition, cases) : [];
      for (const each of cases) if (unreached.length > 0 && each.line) each.unreached = unreached;
    }
    return all.map(({ evidence }) => evidence);
  }
}
