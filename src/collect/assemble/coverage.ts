// Turns probe numbers into lines, functions and branches, and keeps the union of all that ran.
import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { messageOf } from "../../model/errors.ts";
import type { Fault } from "../../model/evidence.ts";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { hashText } from "../../model/hash.ts";
import { type IntSet, pack, unpack } from "../../model/int-set.ts";
import type { Place } from "../../model/primitives.ts";
import type { Callee, Touch } from "../../model/test-evidence.ts";
import { outlineJavaScript, outlineOf } from "../../source/javascript/outline.ts";
import { ParseError } from "../../source/javascript/parse.ts";
import { ASSERTS_FOR_TESTS } from "../../test-syntax/vocabulary/asserting.ts";
import { ChildReader, type ChildWork } from "../children/read-child.ts";
import { type Plan, type ProductPlan, planPath } from "../instrument/plans.ts";
import type { Inventory } from "../inventory.ts";
import type { Ref } from "../records.ts";

interface Tally {
  outline: FileEvidence;
  covered: Set<number>;
  loaded: Set<number>;
}

/** Tests repeat each other's paths, so one module's set of points is translated once. */
const MOST_REMEMBERED = 200_000;

export class Coverage {
  /** With the commands among its sources. */
  readonly #inventory: Inventory;
  readonly #modules: string;
  readonly #plans = new Map<string, Plan | undefined>();
  /** Until `finish`, a touch's `file` is a position in this list. */
  readonly #paths: string[];
  readonly #positions: Map<string, number>;
  readonly #tallies = new Map<string, Tally>();
  readonly #faults = new Map<string, Fault>();
  readonly #translated = new Map<string, Touch[]>();
  readonly #asserting = new Map<number, boolean>();
  #children: ChildReader | undefined;

  constructor(inventory: Inventory, modules: string) {
    this.#inventory = { ...inventory, sources: new Map([...inventory.sources, ...inventory.commands]) };
    this.#modules = modules;
    this.#paths = [...this.#inventory.sources.keys()];
    this.#positions = new Map(this.#paths.map((path, index) => [path, index]));
  }

  plan(key: string): Plan | undefined {
    if (!this.#plans.has(key)) {
      const path = planPath(this.#modules, key);
      const plan = existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Plan) : undefined;
      this.#plans.set(key, plan);
      if (plan?.kind === "product") this.#adopt(plan);
    }
    return this.#plans.get(key);
  }

  #product(key: string): ProductPlan | undefined {
    const plan = this.plan(key);
    return plan?.kind === "product" ? plan : undefined;
  }

  #isCurrent({ path, hash }: FileEvidence): boolean {
    return hash === hashText(this.#inventory.sources.get(path) ?? "");
  }

  #adopt(plan: ProductPlan): void {
    for (const outline of plan.files) {
      if (!this.#isCurrent(outline))
        this.fault(outline.path, "It changed during the run. Run again on a tree that stays still.");
      else if (!this.#tallies.has(outline.path))
        this.#tallies.set(outline.path, { outline, covered: new Set(), loaded: new Set() });
    }
    for (const { path, message } of plan.unmeasured ?? []) this.fault(path, message);
  }

  /** Adds what V8 counted in a run with no probes. Nobody is known to have done it. */
  addCounted(counted: FileEvidence): void {
    const tally = this.#tallies.get(counted.path) ?? { outline: counted, covered: new Set(), loaded: new Set() };
    this.#tallies.set(counted.path, tally);
    for (const line of unpack(counted.covered)) tally.covered.add(line);
    for (const line of unpack(counted.loaded)) tally.loaded.add(line);
    for (const [at, each] of tally.outline.functions.entries())
      each.executed ||= counted.functions[at]?.executed === true;
    for (const [at, each] of tally.outline.branches.entries()) each.taken ||= counted.branches[at]?.taken === true;
  }

  /** Adds what a child process ran to the union, and gives its work as touches. */
  recordChild(folder: string): Pick<ChildWork, "contact" | "isCutOff"> & { touches: Touch[]; loaded: number[] } {
    this.#children ??= new ChildReader(this.#inventory);
    const { files, contact, stale, isCutOff } = this.#children.read(folder);
    for (const [path, message] of stale) this.fault(path, message);
    const touches = [...files].flatMap(([path, { parsed, points, hit, loading }]) => {
      const outline = this.#tallies.get(path)?.outline ?? outlineOf(parsed, points);
      const plan: ProductPlan = {
        kind: "product",
        files: [outline],
        points: points.points.map((point) => [[0, point.line, point.function, point.branch]]),
      };
      this.#adopt(plan);
      this.#translate(plan, [...loading], true);
      return this.#translate(plan, [...hit], false);
    });
    return {
      touches,
      contact,
      isCutOff,
      loaded: [...files.keys(), ...stale.keys()].flatMap((path) => this.positionOf(path) ?? []),
    };
  }

  fault(file: string, message: string, line?: number): void {
    if (!this.#faults.has(file)) this.#faults.set(file, { kind: "source", file, message, ...(line && { line }) });
  }

  /** The positions of the source files behind a module. */
  filesOf(key: string): number[] {
    const plan = this.#product(key);
    return [...(plan?.files ?? []), ...(plan?.unmeasured ?? [])].flatMap(({ path }) => this.positionOf(path) ?? []);
  }

  positionOf(path: string): number | undefined {
    return this.#positions.get(path);
  }

  /** Whether a source file has assertions of tests, which get no marks there. */
  holdsAssertions(position: number): boolean {
    if (!this.#asserting.has(position))
      this.#asserting.set(
        position,
        ASSERTS_FOR_TESTS.test(this.#inventory.sources.get(this.#paths[position] ?? "") ?? ""),
      );
    return this.#asserting.get(position) === true;
  }

  placeOf([key, index]: Ref): Place | undefined {
    const plan = this.#product(key);
    const [file = 0, line] = plan?.points[index]?.findLast((point) => point[1]) ?? [];
    return line ? { file: plan?.files[file]?.path ?? "", line } : undefined;
  }

  calleeOf([key, index]: Ref): Callee {
    return this.#product(key)?.callees?.[index] ?? { file: "", line: 1, name: "" };
  }

  /** Adds hits to the union, and gives them as touches. Hits that cover nothing, as in ignored code, give none. */
  record(key: string, points: IntSet, isLoading: boolean): Touch[] {
    const memo = `${isLoading ? "" : "-"}${key}${points}`;
    const touches = this.#translated.get(memo) ?? this.#translate(this.#product(key), unpack(points), isLoading);
    if (this.#translated.size >= MOST_REMEMBERED) this.#translated.clear();
    this.#translated.set(memo, touches);
    return touches;
  }

  #translate(plan: ProductPlan | undefined, points: number[], isLoading: boolean): Touch[] {
    const found = (plan?.files ?? []).map(() => ({
      lines: [] as number[],
      functions: [] as number[],
      branches: [] as number[],
    }));
    for (const [file, line, fn, branch] of points.flatMap((point) => plan?.points[point] ?? [])) {
      if (line) found[file]?.lines.push(line);
      if (fn >= 0 && found[file]?.functions.at(-1) !== fn) found[file]?.functions.push(fn);
      if (branch >= 0) found[file]?.branches.push(branch);
    }
    return found.flatMap(({ lines, functions, branches }, index) => {
      const { path, hash } = (plan as ProductPlan).files[index] as FileEvidence;
      const tally = this.#tallies.get(path);
      if (tally?.outline.hash !== hash || lines.length + functions.length + branches.length === 0) return [];
      for (const line of lines) tally.covered.add(line);
      if (isLoading) for (const line of lines) tally.loaded.add(line);
      for (const each of functions)
        Object.assign(tally.outline.functions[each] ?? {}, { executed: true }, isLoading && { ranOnLoad: true });
      for (const each of branches) Object.assign(tally.outline.branches[each] ?? {}, { taken: true });
      return {
        file: this.#positions.get(path) as number,
        lines: pack(lines),
        functions: pack(functions),
        branches: pack(branches),
      };
    });
  }

  #fileOf(path: string, text: string): FileEvidence {
    const tally = this.#tallies.get(path);
    if (tally) return { ...tally.outline, listed: true, covered: pack(tally.covered), loaded: pack(tally.loaded) };
    try {
      return outlineJavaScript(path, text);
    } catch (error) {
      const line = error instanceof ParseError ? error.line : undefined;
      // This is the cause of any other fault of the file.
      this.#faults.delete(path);
      this.fault(
        path,
        `It cannot be parsed: ${messageOf(error)}. Fix it, or add it to sources.exclude in proofline.config.json.`,
        line,
      );
      return { ...outlineJavaScript(path, ""), hash: hashText(text) };
    }
  }

  /** What tests import that looks built from a source file which never ran, as it has that file's name. */
  unmappedBuilds(): string[] {
    const stemOf = (path: string): string => posix.parse(path).name;
    const idle = new Set(this.#paths.filter((path) => !this.#tallies.has(path)).map(stemOf));
    const imported = [...this.#plans.values()].flatMap((plan) => (plan?.kind === "test" ? plan.unmapped : []));
    const isBuilt = (path: string): boolean => !/\.[cm]?tsx?$/.test(path) && idle.has(stemOf(path));
    return [...new Set(imported)].filter(isBuilt).sort();
  }

  /** Files of types alone, and wholly ignored ones, are left out. `indexOf` turns a position into an index of `files`. */
  finish(testFiles: ReadonlySet<string>): {
    files: FileEvidence[];
    faults: Fault[];
    indexOf(position: number): number | undefined;
  } {
    // What the runner takes for a test is no source, unless it ran as both. Nor is a command that no child ran.
    const isSource = (path: string): boolean =>
      this.#tallies.has(path) || !(testFiles.has(path) || this.#inventory.commands.has(path));
    const sources = [...this.#inventory.sources].filter(([path]) => isSource(path));
    const all = sources.map(([path, text]) => this.#fileOf(path, text));
    const files = all.filter(
      (file) => file.lines || file.functions.length + file.branches.length > 0 || this.#faults.has(file.path),
    );
    const indexes = new Map(files.map((file, index) => [this.#positions.get(file.path), index]));
    const faults = [...this.#faults.values()]
      .filter(({ file }) => isSource(file))
      .sort((a, b) => (a.file < b.file ? -1 : 1));
    return { files, faults, indexOf: (position) => indexes.get(position) };
  }
}
