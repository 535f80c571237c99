// Any number of coverage files as one growing union, so memory follows the project and not the count of shards.
import type { Config } from "../model/config.ts";
import { DEFAULT_RULES } from "../model/default-rules.ts";
import type { Fault } from "../model/evidence.ts";
import type { TestEvidence } from "../model/test-evidence.ts";
import { quote } from "./limits.ts";
import { type Resolution, resolvePaths, type Whereabouts } from "./paths/resolve.ts";
import type { Case, Reading } from "./reading.ts";
import { addTally, addTrail, type Tally, type Trail } from "./tally.ts";
import { type TestName, testFileAt, testNamed } from "./test-names.ts";

export interface FoldedTest extends Omit<Case, "file" | "group" | "titles"> {
  file: string;
  name: string;
  repeat: number;
  grain: TestEvidence["grain"];
  /** By path. Null where the input has outcomes only. */
  trails: Map<string, Trail> | null;
}

export interface Fold {
  tools: Set<string>;
  files: Map<string, Tally>;
  /** A test that several inputs name may be here twice, where they give it different outcomes. */
  tests: Map<string, FoldedTest>;
  testFiles: Set<string>;
  faults: Fault[];
  notes: Set<string>;
  /** Dependencies and system headers, which are left out. */
  foreign: Set<string>;
}

export function startFold(): Fold {
  const sets = { tools: new Set<string>(), testFiles: new Set<string>(), notes: new Set<string>() };
  return { ...sets, files: new Map(), tests: new Map(), faults: [], foreign: new Set() };
}

export interface Origin extends Whereabouts {
  /** The input's name. */
  name: string;
  config: Config | undefined;
}

/** The glob matcher takes longer to load than a small merge takes, so it loads only where it matters. */
async function kindsOf(config: Config | undefined) {
  const { isTestPath, isSourcePath } = await import("../source/kinds.ts");
  const { conventions } = config ?? DEFAULT_RULES;
  const sources = { include: config?.sources.include ?? ["**"], exclude: config?.sources.exclude ?? [] };
  const hasGlobs = config?.sources.include !== undefined || sources.exclude.length > 0;
  return {
    isTest: (path: string): boolean => isTestPath(path, conventions),
    isChosen: (path: string): boolean => !hasGlobs || isSourcePath(path, { sources, conventions }),
  };
}

function ambiguity({ path, candidates }: Extract<Resolution, { kind: "ambiguous" }>, input: string): Fault {
  const shown = `${candidates.slice(0, 5).join(", ")}${candidates.length > 5 ? ", …" : ""}`;
  const cause = `The path ${quote(path, 300)} in ${input} is ambiguous: it fits ${shown} equally, so it is not counted.`;
  return { kind: "input", file: input, message: `${cause} Settle it with --map FROM=TO.` };
}

function testIn(fold: Fold, name: TestName, repeat: number, result: Partial<Case>): FoldedTest {
  const { file, isFile, titles } = name;
  const { outcome = null, line, milliseconds, flaky, error } = result;
  const identity = { file, name: titles.join(" > ") || file, repeat };
  const key = JSON.stringify([identity, outcome]);
  const grain = titles.length > 0 ? "case" : "file";
  const test = fold.tests.get(key) ?? { ...identity, grain, outcome, line, milliseconds, flaky, error, trails: null };
  test.flaky ||= flaky;
  fold.tests.set(key, test);
  if (isFile) fold.testFiles.add(file);
  return test;
}

async function foldCases(fold: Fold, { cases, test }: Reading, origin: Origin): Promise<void> {
  const { isTest } = await kindsOf(origin.config);
  const groups = new Map<string, TestName>();
  const repeats = new Map<string, number>();
  for (const each of cases) {
    const key = `${each.file}\0${each.group}`;
    let group = groups.get(key);
    if (!group) {
      const named = await testNamed(each.group, origin, isTest);
      const file = test ?? (named.isFile || !each.file ? undefined : await testFileAt(each.file, origin));
      group =
        file === undefined ? named : { file, isFile: true, titles: named.isFile ? named.titles : titlesIn(each, file) };
      groups.set(key, group);
    }
    const name = { ...group, file: group.file || origin.name, titles: [...group.titles, ...each.titles] };
    const identity = JSON.stringify(name);
    const repeat = repeats.get(identity) ?? 0;
    repeats.set(identity, repeat + 1);
    testIn(fold, name, repeat, each);
  }
}

/** What a class name says beyond the file: `TestTotal`, of `tests.test_cart.TestTotal`. */
function titlesIn({ group, titles }: Case, file: string): string[] {
  const names = group.split(".");
  const stem = file.replace(/^.*\//, "").replace(/\.[^.]*$/, "");
  if (names.includes(stem)) return names.slice(names.lastIndexOf(stem) + 1);
  return group === "" || titles.join(" ").startsWith(group) ? [] : [group];
}

/** Adds an input that was read to its end. */
export async function addReading(fold: Fold, reading: Reading, origin: Origin): Promise<void> {
  for (const tool of reading.tools) fold.tools.add(tool);
  for (const note of reading.notes) fold.notes.add(note);
  if (reading.cases.length > 0) await foldCases(fold, reading, origin);

  const kinds = reading.trails.size > 0 || reading.isRaw || origin.config ? await kindsOf(origin.config) : undefined;
  const names = new Map<string, TestName>();
  for (const label of reading.trails.keys()) {
    const given = label === reading.test ? { file: label, isFile: true, titles: [] } : undefined;
    names.set(label, given ?? (await testNamed(label, origin, (path) => kinds?.isTest(path) ?? false)));
  }
  // Data that is by test has the tests' own lines too, and those must not pass for the product's.
  const testFiles = new Set([...names.values()].flatMap(({ file, isFile }) => (isFile ? file : [])));
  const isTest = (path: string): boolean =>
    testFiles.has(path) || ((testFiles.size > 0 || reading.isRaw === true) && (kinds?.isTest(path) ?? false));

  const files = [...reading.files.values()];
  const resolutions = await resolvePaths(files, origin);
  const isAtHand = resolutions.some(({ kind }) => kind === "found");
  const paths = new Map<Tally, string>();
  resolutions.forEach((resolution, at) => {
    const { kind, path } = resolution;
    const { tally } = files[at] as (typeof files)[number];
    if (resolution.kind === "ambiguous") fold.faults.push(ambiguity(resolution, origin.name));
    else if (kind === "foreign" && isAtHand) fold.foreign.add(path);
    else if (!isTest(path) && (kinds?.isChosen(path) ?? true)) {
      const known = fold.files.get(path);
      if (known) addTally(known, tally);
      else fold.files.set(path, tally);
      paths.set(tally, path);
    }
  });

  for (const [label, name] of reading.byTest ? names : []) {
    const test = testIn(fold, name, 0, {});
    const trails = [...(reading.trails.get(label) ?? [])].filter(([tally]) => paths.has(tally));
    // A case that shows no work of its own may stand on the shared work, and so nothing is known of it.
    if (trails.length > 0 || !reading.hasSharedWork || test.grain === "file") test.trails ??= new Map();
    for (const [tally, trail] of trails) addTrail(test.trails as Map<string, Trail>, paths.get(tally) as string, trail);
  }
}
