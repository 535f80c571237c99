// The one instrumenter behind every runner. An adapter hands it each module's text before any compiler sees it.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";
import { outlineOf } from "../../source/javascript/outline.ts";
import { type Parsed, ParseError, parseJavaScript } from "../../source/javascript/parse.ts";
import { pointsOf } from "../../source/javascript/points.ts";
import { isJavaScript, isTestPath } from "../../source/kinds.ts";
import { relativePath } from "../../system/paths.ts";
import { specifiersOf, type Target } from "../../test-syntax/origins.ts";
import type { Settings } from "../settings.ts";
import { planBuilt, sourceMapOf } from "./built.ts";
import type { Instrumented } from "./edits.ts";
import { keyOf, type Plan, type ProductPlan, planPath } from "./plans.ts";
import { instrumentProduct } from "./product.ts";
import { plainResolver, type Resolver } from "./resolve.ts";
import { instrumentTestCode } from "./test-code/instrument.ts";
import { passedOnBy } from "./test-code/passed-on.ts";
import { SupportSource } from "./test-code/support-source.ts";

/** A module that is parsed and waits for its imports to be resolved, which some runners do asynchronously. */
export interface Prepared {
  specifiers: string[];
  finish(resolver?: Resolver): Instrumented | undefined;
}

const COPY_OF_STD = /[\\/](@?|deno_)std(@[\d.]+)?[\\/](assert|expect|testing)[\\/]/;

const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "");

export class Instrumenter {
  readonly #settings: Settings;
  readonly #sources: Set<string>;
  readonly #support: SupportSource;
  readonly #testFiles = new Set<string>();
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

  #isTestCode(path: string): boolean {
    return this.#testFiles.has(path) || isTestPath(path, this.#settings.conventions);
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
      return { path, kind: this.#sources.has(path) ? "source" : "product", passesOn, serves };
    return isJavaScript(path) ? { path, kind: "support", passesOn } : undefined;
  }

  /** Several processes may instrument one module. Each writes the same plan, and none sees half of it. */
  #save(key: string, plan: Plan): void {
    const path = planPath(this.#settings.modules, key);
    const draft = `${path}.${process.pid}-${Math.random()}`;
    writeFileSync(draft, JSON.stringify(plan));
    renameSync(draft, path);
  }

  #product(
    key: string,
    parsed: Parsed,
    planFor: (points: ReturnType<typeof pointsOf>) => ProductPlan | undefined,
    trace: boolean,
  ): Prepared {
    const finish = (): Instrumented | undefined => {
      const points = pointsOf(parsed);
      const plan = planFor(points);
      if (!plan) return undefined;
      this.#save(key, plan);
      return instrumentProduct(parsed, points, { key, paths: plan.files.map((each) => each.path), trace });
    };
    return { specifiers: [], finish };
  }

  /** Nothing comes back for a file that is not ours to instrument, or that the runner will reject by itself. */
  prepare(file: string, code: string): Prepared | undefined {
    const path = this.pathOf(file);
    if (!path || !isJavaScript(path)) return undefined;
    try {
      return this.#prepare(file, path, code);
    } catch (error) {
      if (error instanceof ParseError || (error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }

  #prepare(file: string, path: string, code: string): Prepared | undefined {
    // Vite blanks a source map comment but keeps the length. Any other change has moved the lines.
    const written = readFileSync(file, "utf8");
    if (withoutBom(written).length !== withoutBom(code).length) return undefined;
    const key = keyOf(path, written);
    const parsed = parseJavaScript(path, code);
    const isInSource = this.#sources.has(path) && (!this.#testFiles.has(path) || code.includes("import.meta.vitest"));

    if (isInSource) {
      const text = code.length === written.length ? written : code;
      const planFor = (points: ReturnType<typeof pointsOf>): ProductPlan => ({
        kind: "product",
        files: [outlineOf({ ...parsed, text }, points)],
        points: points.points.map((point) => [0, point.line, point.function, point.branch]),
      });
      return this.#product(key, parsed, planFor, this.#settings.trace !== undefined);
    }
    if (this.#isTestCode(path)) return this.#testCode(key, file, parsed);

    const map = sourceMapOf(file, written);
    const sourcePath = (each: string): string | undefined =>
      [this.pathOf(each)].find((found) => found && this.#sources.has(found));
    return map && this.#product(key, parsed, (points) => planBuilt(parsed, points, map, sourcePath), false);
  }

  #testCode(key: string, file: string, parsed: Parsed): Prepared {
    const finish = (resolver = plainResolver(file)): Instrumented => {
      const targetOf = (specifier: string): Target | undefined =>
        this.#targetOf(specifier, resolver(specifier), parsed.path);
      const { instrumented, plan } = instrumentTestCode(parsed, key, targetOf);
      this.#save(key, plan);
      return instrumented;
    };
    return { specifiers: specifiersOf(parsed), finish };
  }

  instrument(file: string, code: string): Instrumented | undefined {
    return this.prepare(file, code)?.finish();
  }
}
