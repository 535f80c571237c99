// The one instrumenter behind every runner. Product code gets its probes after the project's compilers, which read
// patterns in the text. Test code is marked as it is written where the compilers allow that, as its types and imports
// say what a test is about.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";
import type { TraceMap } from "@jridgewell/trace-mapping";
import { isComponent } from "../../source/javascript/component.ts";
import { isValidJavaScript, type Parsed, ParseError, parseJavaScript } from "../../source/javascript/parse.ts";
import { pointsOf } from "../../source/javascript/points.ts";
import type { Points } from "../../source/javascript/sites.ts";
import { hasScript, isJavaScript, isTestPath } from "../../source/kinds.ts";
import { relativePath } from "../../system/paths.ts";
import { specifiersOf, type Target } from "../../test-syntax/origins.ts";
import { CALLS_HOOK, SETS_TESTS_UP } from "../../test-syntax/vocabulary/declaring.ts";
import { isInstrumented } from "../probe/protocol.ts";
import type { Settings } from "../settings.ts";
import { isRough, sourcesOfBuilt, tieCompiled } from "./compiled-sources.ts";
import type { Instrumented } from "./edits.ts";
import { keyOf, type Plan, type ProductPlan, planPath, type TestPlan } from "./plans.ts";
import { instrumentProduct } from "./product.ts";
import { planProduct } from "./product-plan.ts";
import { plainResolver, type Resolver } from "./resolve.ts";
import { readNamedMap, withSourceLines } from "./source-maps.ts";
import { instrumentTestCode } from "./test-code/instrument.ts";
import { passedOnBy } from "./test-code/passed-on.ts";
import { SupportSource } from "./test-code/support-source.ts";
import { type TiedSource, tieToItself } from "./tie.ts";

/** A module that is parsed and waits for its imports to be resolved, which some runners do asynchronously. */
export interface Prepared {
  specifiers: string[];
  /** Not all of the source can be found in the compiled text. */
  isRough?: boolean;
  finish(resolver?: Resolver): Instrumented | undefined;
}

/** `other` is the project's own and neither of the two: build output, if it names a map. */
export type Kind = "source" | "test" | "other";

const COPY_OF_STD = /[\\/](@?|deno_)std(@[\d.]+)?[\\/](assert|expect|testing)[\\/]/;
const lengthOf = (text: string): number => text.length - Number(text.startsWith("\uFEFF"));

/** What cannot be parsed or read is left to the runner, which has its own words for it. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    // A RangeError is the stack running out in one of our walks.
    if (error instanceof RangeError) return undefined;
    if (error instanceof ParseError || (error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** Node strips types by itself, after every hook, so compiled text may still hold them. */
const parseCompiled = (path: string, code: string): Parsed =>
  unlessUnreadable(() => parseJavaScript("compiled.js", code)) ??
  parseJavaScript(isJavaScript(path) ? path : "compiled.ts", code);

export class Instrumenter {
  readonly #settings: Settings;
  readonly #sources: Set<string>;
  readonly #support: SupportSource;
  readonly #testFiles = new Set<string>();
  readonly #unmapped = new Map<string, boolean>();
  readonly #passedOn = new Map<string, Target["passesOn"]>();

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#sources = new Set(settings.sources);
    this.#support = new SupportSource(settings.root, this.#sources);
  }

  /** Files that the runner runs as tests, whatever their names. One with tests inside its source stays source. */
  addTestFiles(paths: Iterable<string>): void {
    for (const path of paths) this.#testFiles.add(path);
  }

  /** Relative to the root, if the file is the project's own. */
  pathOf(file: string): string | undefined {
    const path = relativePath(this.#settings.root, file);
    return !isAbsolute(file) || isAbsolute(path) || /^\.\.\/|(^|\/)node_modules\//.test(path) ? undefined : path;
  }

  kindOf(file: string): Kind | undefined {
    const path = this.pathOf(file);
    if (!path || !hasScript(path)) return undefined;
    const hasTestsInside = (): boolean => readFileSync(file, "latin1").includes("import.meta.vitest");
    if (this.#sources.has(path) && (!this.#testFiles.has(path) || hasTestsInside())) return "source";
    if (isComponent(path)) return undefined;
    if (this.#isTestCode(path)) return "test";
    // A setup file may have any name. Build output names its map.
    const text = unlessUnreadable(() => readFileSync(file, "latin1")) ?? "";
    return (SETS_TESTS_UP.test(text) || CALLS_HOOK.test(text)) && !text.includes("sourceMappingURL=")
      ? "test"
      : "other";
  }

  #isTestCode(path: string): boolean {
    return this.#testFiles.has(path) || isTestPath(path, this.#settings.conventions);
  }

  #isUnmapped(file: string): boolean {
    const hasMap = (): boolean =>
      readNamedMap(file, unlessUnreadable(() => readFileSync(file, "utf8")) ?? "") !== undefined;
    if (!this.#unmapped.has(file))
      this.#unmapped.set(file, isJavaScript(file) && this.pathOf(file) !== undefined && !hasMap());
    return this.#unmapped.get(file) as boolean;
  }

  #targetOf(specifier: string, file: string | null | undefined, importer: string): Target | undefined {
    // Resolvers answer for Node's own modules in many ways.
    if (isBuiltin(specifier) && !(file && this.#sources.has(this.pathOf(file) ?? ""))) return undefined;
    if (file === null || (file && /[\\/]node_modules[\\/]/.test(file))) return undefined;
    const path = (file && this.pathOf(file)) ?? specifier;
    // What cannot be placed may be the product, and doubt must not accuse.
    if (!file) return { path, kind: this.#sources.has(path) ? "source" : "product" };
    if (COPY_OF_STD.test(file) && !this.#sources.has(path)) return undefined;
    if (!this.#passedOn.has(file))
      this.#passedOn.set(file, isJavaScript(file) && this.pathOf(file) ? passedOnBy(file) : undefined);
    const passesOn = this.#passedOn.get(file);
    const serves = this.#support.serves(path, importer);
    if (!this.#isTestCode(path))
      return this.#sources.has(path)
        ? { path, kind: "source", passesOn, serves }
        : { path, kind: "product", passesOn, serves, isUnmapped: this.#isUnmapped(file) };
    return isJavaScript(path) ? { path, kind: "support", passesOn } : undefined;
  }

  /** Several processes may instrument one module. Each writes the same plan, and none sees half of it. */
  #save(key: string, plan: Plan): void {
    const path = planPath(this.#settings.modules, key);
    const draft = `${path}.${process.pid}-${Math.random()}`;
    writeFileSync(draft, JSON.stringify(plan));
    renameSync(draft, path);
  }

  #product(parsed: Parsed, points: Points, sources: TiedSource[], unmeasured?: ProductPlan["unmeasured"]): Prepared {
    const finish = (): Instrumented | undefined => {
      const key = keyOf(
        parsed.path,
        [parsed.text, ...sources.map((each) => each.parsed.path + each.parsed.text)].join(),
      );
      const { plan, placing } = planProduct(points, sources, this.#settings.trace !== undefined);
      const instrumented = instrumentProduct(parsed, points, { ...placing, key });
      if (!isValidJavaScript(parsed.path, instrumented.code)) return undefined;
      this.#save(key, { ...plan, unmeasured });
      return instrumented;
    };
    return { specifiers: [], finish: () => unlessUnreadable(finish) };
  }

  /** `written` is the source, where `parsed` is compiled: only the source has types and comments. */
  #testCode(file: string, parsed: Parsed, grammar: string, written?: Parsed): Prepared {
    const finish = (resolver = plainResolver(file)): Instrumented | undefined => {
      const key = keyOf(parsed.path, parsed.text);
      const targetOf = (specifier: string): Target | undefined =>
        this.#targetOf(specifier, resolver(specifier), parsed.path);
      const { instrumented, plan } = instrumentTestCode(parsed, key, targetOf);
      if (!isValidJavaScript(grammar, instrumented.code)) return undefined;
      const asWritten = written && instrumentTestCode(written, key, targetOf).plan;
      // A compiler that takes calls apart hides assertions, and a test must not be accused for that.
      if (asWritten && plan.assertions.length < asWritten.assertions.length) return undefined;
      this.#save(key, asWritten ? withNotesOf(asWritten, plan) : plan);
      return instrumented;
    };
    return { specifiers: specifiersOf(parsed), finish: (resolver) => unlessUnreadable(() => finish(resolver)) };
  }

  /** For a text that no compiler has seen. Nothing comes back for one that is not ours, or not the file's. */
  prepare(file: string, code: string): Prepared | undefined {
    return unlessUnreadable(() => {
      const kind = this.kindOf(file);
      const path = this.pathOf(file) as string;
      // A component is no script until it is compiled.
      if (!kind || isComponent(path)) return undefined;
      // Vite blanks a source map comment but keeps the length. Any other change has moved the lines.
      const written = readFileSync(file, "utf8");
      if (lengthOf(written) !== lengthOf(code)) return undefined;
      const map = kind === "other" ? readNamedMap(file, written) : undefined;
      if (kind === "other" && !map) return undefined;
      const parsed = parseJavaScript(path, code);
      if (kind === "test") return this.#testCode(file, parsed, path);
      const points = pointsOf(parsed);
      if (!map) {
        const text = code.length === written.length ? written : code;
        return this.#product(parsed, points, [{ parsed: { ...parsed, text }, points, ties: tieToItself(points) }]);
      }
      const sourcePath = (each: string): string | undefined =>
        [this.pathOf(each)].find((found) => found && this.#sources.has(found));
      const { sources, unmeasured } = sourcesOfBuilt(file, parsed, points, map, sourcePath);
      return sources.length + unmeasured.length > 0 ? this.#product(parsed, points, sources, unmeasured) : undefined;
    });
  }

  /** For what the compilers made of a file. Nothing comes back where it cannot be tied to the source. */
  prepareCompiled(file: string, code: string, map: TraceMap | undefined): Prepared | undefined {
    return unlessUnreadable(() => {
      const kind = this.kindOf(file);
      const path = this.pathOf(file) as string;
      if (!kind || isInstrumented(code)) return undefined;
      const written = readFileSync(file, "utf8");
      if (code === written || kind === "other") return this.prepare(file, code);
      const compiled = parseCompiled(path, code);
      if (kind === "test") {
        if (!map && code.split("\n").length !== written.split("\n").length) return undefined;
        const parsed = { ...(map ? withSourceLines(compiled, map) : compiled), path };
        return this.#testCode(
          file,
          parsed,
          compiled.path,
          unlessUnreadable(() => parseJavaScript(path, written)),
        );
      }
      const points = pointsOf(compiled);
      const source = tieCompiled(parseJavaScript(path, written), code, points, map);
      return source && { ...this.#product(compiled, points, [source]), isRough: isRough(source, points) };
    });
  }

  instrument(file: string, code: string): Instrumented | undefined {
    return this.prepare(file, code)?.finish();
  }
}

function withNotesOf(written: TestPlan, compiled: TestPlan): TestPlan {
  const byLine = new Map(written.tests.map((test) => [test.line, test]));
  const tests = compiled.tests.map((test) => {
    const { types, waivers, claims, endLine } = byLine.get(test.line) ?? test;
    return { ...test, types, waivers, claims, endLine };
  });
  return { ...compiled, tests };
}
