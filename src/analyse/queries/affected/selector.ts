// Which test files one changed file can reach.
import { posix } from "node:path";
import type { Evidence } from "../../../model/evidence.ts";
import type { FileEvidence } from "../../../model/file-evidence.ts";
import { hashText } from "../../../model/hash.ts";
import { groupBy } from "../../../model/lists.ts";
import { withoutExtension } from "../../../ownership/owner-path.ts";
import type { Context } from "../../context.ts";
import { goFilesBeside, goUserOf, isGoHelper } from "./go.ts";
import { type Entering, type Reach, reachOf } from "./reach.ts";
import { closureOf, type Files, goTestsBeside, type References, referencesIn } from "./references.ts";
import { runWideFiles, settingsOf } from "./run-wide.ts";
import type { History } from "./since-run.ts";

/** Prose and a repository's housekeeping. Any other file may be read by a test. */
const INERT =
  /^(docs\/.*|[^/]*)\.(md|rst)$|(^|\/)(README|CHANGELOG|LICEN[CS]E|CODEOWNERS)(\.(md|txt))?$|^\.(github|vscode|idea)\//;
const SNAPSHOT = /(^|\/)__snapshots__\/([^/]+)\.snap$/;
/** Where the tests' compiler checks types, an error in a function fails every test file that imports it. */
const CHECKS_TYPES = /\bts-jest\b|jest-preset-angular|\bts-node\/(register(?!\/transpile)|esm)/;
const CONST_ENUM = /\bconst\s+enum\b[^}]*/g;

/** The project as it is now, and as it was. */
export interface WorkingTree extends Files, History {
  /** The paths that differ from the base. */
  changed: ReadonlySet<string>;
  textAtBase(path: string): string | undefined;
  /** Undefined where anything but functions' bodies differs. */
  changedFunctions(path: string, before: string, after: string): string[] | undefined;
  /** By its name alone. The last run's own list is surer, but lacks those that are new. */
  looksLikeTest(path: string): boolean;
  isInTestFolder(path: string): boolean;
  /** It is in the report's folder. */
  isOutput(path: string): boolean;
}

/** Some test files, or why it must be all. */
type Reached = string[] | string;

export interface Reaching {
  whole: string[];
  /** Those that it reaches only through the bodies of some functions. */
  entering?: Entering;
}

export class Selector {
  readonly #tree: WorkingTree;
  readonly #context: Context;
  readonly #texts: Evidence["sources"];
  readonly #reach: Reach;
  readonly #references: References;
  readonly #sources: Map<string, number>;
  readonly #checksTypes: boolean;
  /** A filter may have kept these from the last run altogether. */
  readonly #unseen: string[];
  readonly failing: string[];
  #runWide: Set<string> | undefined;
  #importers: Map<string, { from: string }[]> | undefined;

  constructor(tree: WorkingTree, context: Context, texts: Evidence["sources"]) {
    const { facts, testFiles } = context;
    this.#tree = tree;
    this.#context = context;
    this.#texts = texts;
    this.#reach = reachOf(context);
    // A file that was removed is still named by those that imported it.
    const known = [...tree.paths, ...tree.changed, ...facts.files.map(({ path }) => path)];
    this.#references = referencesIn({ paths: [...new Set(known)], text: tree.text });
    this.#sources = new Map(facts.files.map(({ path }, index) => [path, index]));
    this.#checksTypes =
      facts.parts.some(({ tools }) => tools.includes("deno")) ||
      [...settingsOf(tree).values()].some((text) => CHECKS_TYPES.test(text));
    this.#unseen = tree.paths.filter(
      (path) => !testFiles.has(path) && tree.looksLikeTest(path) && !isGoHelper(path, tree),
    );
    this.failing = [...this.#reach.failing, ...this.#unseen];
  }

  /** The test files that a change to this source may reach, though the run does not show it. */
  unsureOf(path: string): string[] {
    return [...(path.endsWith(".go") ? this.#reach.unsureOfGo : this.#reach.unsure), ...this.#unseen];
  }

  isTest(path: string): boolean {
    return this.#context.testFiles.has(path) || this.#tree.looksLikeTest(path);
  }

  isSource(path: string): boolean {
    return this.#sources.has(path);
  }

  #isRunWide(path: string): boolean {
    this.#runWide ??= runWideFiles(this.#tree, this.#references, {
      isTest: (each) => this.isTest(each),
      isSource: (each) => this.isSource(each),
      isLoaded: (each) => this.#context.facts.files[this.#sources.get(each) ?? -1]?.listed ?? false,
    });
    return this.#runWide.has(path);
  }

  #importersOf(path: string): string[] {
    this.#importers ??= groupBy(
      this.#tree.paths.flatMap((from) => this.#references.imports(from).map((to) => ({ from, to }))),
      ({ to }) => to,
    );
    return this.#importers.get(path)?.map(({ from }) => from) ?? [];
  }

  /** The test files that load one of these, or that import one by any chain, be it only for its types. */
  #dependents(paths: string[]): string[] {
    const chain = [...closureOf(paths, (path) => this.#importersOf(path))];
    const loaders = chain.flatMap((path) => this.#reach.ofFile(this.#sources.get(path) ?? -1));
    return [...chain.filter((path) => this.isTest(path)), ...loaders];
  }

  /** The test files that get the file's text, from the disk or from a bundler. */
  #readers(path: string): Reached {
    const embedders = this.#importersOf(path).filter((from) => this.#references.embeds(from).includes(path));
    const users = [...closureOf(embedders, (each) => this.#importersOf(each))];
    // A setup file is imported by no test, and runs for all.
    const isSetup = (each: string): boolean =>
      !this.isTest(each) && !this.isSource(each) && this.#importersOf(each).length === 0;
    const setup = users.find(
      (each) =>
        isSetup(each) &&
        [...settingsOf(this.#tree).values()].some((text) => text.includes(posix.basename(withoutExtension(each)))),
    );
    if (setup) return `${setup} uses the text of ${path}`;
    return [...this.#dependents(embedders), ...this.#reach.readers((each) => each === path)];
  }

  /** Both the base and the version that last ran count as "before". */
  #ofSource(path: string, index: number): Reached | Entering {
    const tree = this.#tree;
    const { hash } = this.#context.facts.files[index] as FileEvidence;
    const now = tree.text(path);
    const ran = now !== undefined && hashText(now) === hash ? now : this.#texts[hash ?? ""];
    const versions = tree.changed.has(path) ? [ran, tree.textAtBase(path)] : [ran];
    const enums = (text = ""): string => String(text.match(CONST_ENUM));
    if (versions.some((before) => before !== undefined && enums(before) !== enums(now)))
      return `${path} has a const enum, whose values a compiler copies to where they are used`;

    const names = versions.map((before) =>
      before === undefined || now === undefined ? undefined : tree.changedFunctions(path, before, now),
    );
    const isInBodies = names.every((each) => each !== undefined) && !(this.#checksTypes && /\.[cm]?tsx?$/.test(path));
    if (!isInBodies) return this.#dependents([path]);
    return (
      this.#reach.ofFunctions(
        index,
        names.flatMap((each) => each ?? []),
      ) ?? this.#dependents([path])
    );
  }

  #users(path: string): Reached | Entering {
    const index = this.#sources.get(path);
    const test = path.replace(SNAPSHOT, "$1$2");
    if (this.#isRunWide(path)) return `${path} is a config, or runs for a config or a global setup`;
    if (index !== undefined && path.endsWith(".go"))
      return this.#dependents(goFilesBeside(path, [...this.#sources.keys(), ...this.#context.testFiles.keys()]));
    if (index !== undefined) return this.#ofSource(path, index);
    if (this.isTest(test)) return this.#dependents([test, ...goTestsBeside(test, this.#tree.paths)]);
    if (!INERT.test(path) || this.#tree.isInTestFolder(path))
      return `${path} changed, and the last run does not show which tests use it`;
    const user = goUserOf(path, this.#tree);
    if (user) return `${user} may embed or read ${path}`;
    const hasPytest = this.#context.facts.parts.some(({ tools }) => tools.includes("pytest"));
    if (hasPytest && /^\s*>>> /m.test(this.#tree.text(path) ?? "")) return `${path} has examples that may be doctests`;
    // A test that reads every page of a folder will read a new one too.
    const kindOf = (each: string): string => `${posix.dirname(each)}/*${posix.extname(each)}`;
    return this.#reach.readers((each) => kindOf(each) === kindOf(path));
  }

  /** Of a helper or a fixture: the test files that import or read it. Empty where it may serve others too. */
  knownUsersOf(path: string): string[] {
    const readers = this.#readers(path);
    return this.#isRunWide(path) || typeof readers === "string" ? [] : [...this.#dependents([path]), ...readers];
  }

  /** Or why it must be all. */
  reachedBy(path: string): Reaching | string {
    const users = this.#users(path);
    if (typeof users === "string") return users;
    const readers = this.#readers(path);
    if (typeof readers === "string") return readers;
    // A source file may hold tests of its own.
    const whole = [...readers, ...(this.isTest(path) ? [path] : [])];
    return Array.isArray(users) ? { whole: [...users, ...whole] } : { whole, entering: users };
  }
}
