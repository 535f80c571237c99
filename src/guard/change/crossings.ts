// Runs the tests of either side on the code of either side, in two scratch checkouts.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { combine } from "../../model/combine.ts";
import type { Facts } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import { listSome } from "../../model/phrases.ts";
import type { Stop } from "../../model/words.ts";
import { makeLink } from "../../system/link.ts";
import { foldersUpFrom } from "../../system/paths.ts";
import { type OpenCheckout, openCheckout } from "../checkout/clean-checkout.ts";
import type { Commit } from "./commit-tree.ts";
import type { DependencyChange } from "./dependencies.ts";
import { type Base, type Job, type Run, runIn } from "./job.ts";
import { mixManifest, type Split } from "./split.ts";

export type Side = "base" | "new";

export interface Crossing {
  code: Side;
  tests: Side;
  /** Undefined for the whole suite. */
  files: string[] | undefined;
  /** By file, the names of tests to leave out. */
  passOver?: Record<string, string[]>;
  /** What each test enters is wanted, and not only how it ends. */
  isMeasured?: boolean;
  /** Texts that stand in for some of the tests' files. */
  edits?: ReadonlyMap<string, string>;
}

export interface Crossed extends Run {
  facts: Facts;
}

/** The checkouts, and the runs on the base's code. They outlast one look at the change under `--watch`. */
export interface Scratch {
  checkouts: Map<Side, { checkout: OpenCheckout; shown: Set<string>; note?: string }>;
  runs: Map<string, Crossed>;
  /** How the new side is checked out. */
  openNew(): Promise<OpenCheckout>;
  /** A checkout gets the working tree's installed packages unquestioned, and a copy of what git ignores. */
  isLikeWorkingTree: boolean;
}

export function closeScratch({ checkouts, runs }: Pick<Scratch, "checkouts" | "runs">): void {
  for (const { checkout } of checkouts.values()) checkout.close();
  checkouts.clear();
  runs.clear();
}

export class Crossings {
  /** Why a run was ended from outside. No other is started after it. */
  stop: Stop | null = null;
  readonly #job: Job & { base: Base };
  readonly #split: Split;
  readonly #dependencies: DependencyChange;
  readonly #scratch: Scratch;
  readonly #folder: string;

  /** `folder` is where the new tests ran on the new code. */
  constructor(
    job: Job & { base: Base },
    split: Split,
    dependencies: DependencyChange,
    scratch: Scratch,
    folder: string,
  ) {
    this.#folder = folder;
    this.#job = job;
    this.#split = split;
    this.#dependencies = dependencies;
    this.#scratch = scratch;
  }

  /** A new test may need a package that only the new side names. */
  #lendAdded({ root }: OpenCheckout): void {
    const { added } = this.#dependencies;
    const source = this.#scratch.checkouts.get("new")?.checkout.root;
    for (const { folder, name } of added) {
      const place = join(root, folder, "node_modules", name);
      const found = [this.#job.root, ...(source ? [source] : [])]
        .flatMap((each) => foldersUpFrom(join(each, folder)))
        .map((each) => join(each, "node_modules", name))
        .find(existsSync);
      if (found && !existsSync(place)) makeLink(found, place);
    }
  }

  async #openBase(): Promise<{ checkout: OpenCheckout; note: string }> {
    const job = this.#job;
    const { needsOwn, added } = this.#dependencies;
    const { isLikeWorkingTree } = this.#scratch;
    const open = (installed: boolean): Promise<OpenCheckout> =>
      openCheckout({
        ...job,
        ...job.limits(),
        commit: job.base.id,
        installed,
        ignored: isLikeWorkingTree ? "inputs" : undefined,
      });
    const theirs = "The base's code ran with the change's";
    if (isLikeWorkingTree && !needsOwn) return { checkout: await open(true), note: `${theirs} too.` };
    if (needsOwn) job.say(`Installing the dependencies of ${job.base.name}.`);
    const checkout = await open(false);
    if (checkout.failure && !checkout.failure.stop && isLikeWorkingTree) {
      checkout.close();
      return { checkout: await open(true), note: `${theirs} too, as its own could not be installed.` };
    }
    this.#lendAdded(checkout);
    return {
      checkout,
      note: `The base's code ran with its own${added.length > 0 ? ", and those that were added" : ""}.`,
    };
  }

  #show(side: Side, { tests, edits = new Map() }: Crossing): void {
    const { before, after, changed, manifests, isTestSide } = this.#split;
    const { checkout, shown } = this.#scratch.checkouts.get(side) as { checkout: OpenCheckout; shown: Set<string> };
    const treeOf = (which: Side): Commit => (which === "base" ? before : after);
    for (const path of [...changed, ...edits.keys()]) shown.add(path);
    for (const path of shown) rmSync(join(checkout.root, path), { force: true, recursive: true });
    for (const which of ["base", "new"] as const) {
      const own = [...shown].filter(
        (path) => (isTestSide(path) ? tests : side) === which && treeOf(which).ids.has(path),
      );
      treeOf(which).copyTo(own, checkout.root);
    }
    const mixed = manifests.map(
      (path) => [path, mixManifest(treeOf(side).text(path), treeOf(tests).text(path))] as const,
    );
    for (const [path, text] of [...mixed, ...edits]) {
      if (text === undefined) continue;
      mkdirSync(dirname(join(checkout.root, path)), { recursive: true });
      rmSync(join(checkout.root, path), { force: true });
      writeFileSync(join(checkout.root, path), text);
    }
  }

  async #runAnew(crossing: Crossing): Promise<Run> {
    const { checkouts, openNew } = this.#scratch;
    const { code, files } = crossing;
    if (!checkouts.has(code)) {
      const opened = code === "base" ? await this.#openBase() : { checkout: await openNew() };
      checkouts.set(code, { ...opened, shown: new Set() });
    }
    const { checkout } = checkouts.get(code) as { checkout: OpenCheckout };
    this.#show(code, crossing);
    const failure = checkout.failure ?? (await checkout.build(this.#job.limits()));
    return runIn({ ...checkout, failure }, this.#job, {
      only: files,
      passOver: crossing.passOver,
      expectsFailures: true,
      outcomesOnly: !crossing.isMeasured,
    });
  }

  async run(crossing: Crossing): Promise<Crossed> {
    const { after, tests, manifests } = this.#split;
    const versions = crossing.tests === "new" && [...tests, ...manifests].map((path) => [path, after.ids.get(path)]);
    const key =
      crossing.code === "base"
        ? hashText(JSON.stringify([crossing.files, crossing.passOver, crossing.isMeasured, versions]))
        : undefined;
    const known = key && this.#scratch.runs.get(key);
    if (known) return known;
    const run = this.stop ? await runIn(stopped(this.stop), this.#job) : await this.#runAnew(crossing);
    this.stop ??= run.stop;
    const facts = combine(run.evidence);
    // A test's name may hold the folder that it runs in.
    const root = this.#scratch.checkouts.get(crossing.code)?.checkout.root ?? this.#folder;
    const renamed = facts.tests.map((test) => ({ ...test, name: test.name.replaceAll(root, () => this.#folder) }));
    const crossed = { ...run, facts: { ...facts, tests: renamed } };
    if (key && !run.stop) this.#scratch.runs.set(key, crossed);
    return crossed;
  }

  /** Which dependencies each side ran with, where the change alters them. */
  notes(): string[] {
    const { summary, shared } = this.#dependencies;
    const ofBase = this.#scratch.checkouts.get("base")?.note ?? "The base's code did not need to run.";
    const own = this.#scratch.isLikeWorkingTree ? "those that are installed here" : "its own";
    return [
      ...(summary ? [`The change alters dependencies: ${summary}. The new code ran with ${own}. ${ofBase}`] : []),
      ...(shared.length > 0
        ? [`The change alters ${listSome(shared)}. Both sides ran with the Python packages that are installed here.`]
        : []),
    ];
  }
}

const stopped = (stop: Stop) => ({ root: "", dependencies: "", failure: { message: "The run was stopped.", stop } });
