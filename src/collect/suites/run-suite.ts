// Runs one suite of another language than JavaScript, by its runner.
import { mkdtempSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { openCheckout } from "../../formats/paths/checkout.ts";
import type { Facts } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import type { SuiteJob } from "../../runners/runner.ts";
import { isSourcePath } from "../../source/kinds.ts";
import { watch } from "../../system/watchdog.ts";
import { isIn } from "../detect/detect.ts";
import { capLeft } from "../ending.ts";
import { filterBy } from "../filter.ts";
import type { CollectRequest, Gathered } from "../request.ts";
import { selectSpecs } from "../settings.ts";
import type { LanguageSuite } from "./find-suites.ts";
import { joinFacts } from "./join-facts.ts";

export interface PlannedLanguageSuite extends LanguageSuite {
  /** The config's or the test script's. */
  args: string[];
  /** The user's. */
  given: string[];
}

const isInLanguage = ({ runner }: LanguageSuite, path: string): boolean =>
  runner.language.extensions.includes(posix.extname(path));

export const isInSuiteFolder = ({ folder, elsewhere }: LanguageSuite, path: string): boolean =>
  path.startsWith(folder) && !isIn(path, elsewhere);

export function isSuiteFile(suite: LanguageSuite, path: string): boolean {
  return isInLanguage(suite, path) && isInSuiteFolder(suite, path);
}

/** Adds the suite's source that the facts leave out, as not run, and gives the text of every file in them. */
export async function withSource(
  { root, config }: CollectRequest,
  all: string[],
  suite: LanguageSuite,
  given: Facts = joinFacts([]),
): Promise<Pick<Gathered, "facts" | "sources">> {
  const checkout = openCheckout(root);
  const listed = new Set(given.files.map(({ path }) => path));
  const rest = all.filter((path) => isSuiteFile(suite, path) && isSourcePath(path, config) && !listed.has(path));
  const files = [...given.files];
  for (const path of rest) {
    const text = checkout.text(path);
    const file = text !== undefined && (await (suite.runner.outline?.(path, text) ?? checkout.outline(path)));
    if (file) files.push(file);
  }
  const texts = [...files, ...given.testFiles].flatMap(({ path, hash }) => {
    const text = checkout.text(path);
    return text !== undefined && hashText(text) === hash ? [[hash, text]] : [];
  });
  return { facts: { ...given, files }, sources: Object.fromEntries(texts) };
}

export async function runSuite(
  request: CollectRequest,
  all: string[],
  suite: PlannedLanguageSuite,
  work: string,
): Promise<Gathered> {
  const { root, config, shard, only, cap, stall, diagnosticsFile } = request;
  const { runner, folder, why, given, elsewhere } = suite;
  const began = performance.now();
  const cwd = resolve(root, folder);
  const args = [...suite.args, ...given];
  const wanted = { shard, only: only?.map((file) => ({ file })), elsewhere };
  const job: SuiteJob = {
    root,
    home: request.home ?? root,
    passOver: request.passOver,
    expectsFailures: request.expectsFailures,
    cwd,
    config,
    work: mkdtempSync(join(work, `${runner.name}-`)),
    files: all.filter((path) => isSuiteFile(suite, path)),
    sources: all.filter((path) => isInLanguage(suite, path) && isSourcePath(path, config)),
    elsewhere,
    args,
    isPartial: shard !== undefined || only !== undefined,
    buildsAll: request.changed !== undefined || (only === undefined && (shard?.index ?? 1) === 1),
    select: (paths) =>
      selectSpecs(
        paths.map((file) => ({ file })),
        wanted,
      ).map(({ file }) => file),
    watch(command, words, options = {}) {
      const caps = [options.cap, capLeft(cap, began)].filter((each) => each !== undefined);
      const env = { ...process.env, ...options.env };
      const least = caps.length > 0 ? Math.min(...caps) : undefined;
      return watch(command, words, { cwd, stall, diagnosticsFile, ...options, cap: least, env });
    },
    progress: (files, tests) => request.progress?.({ runner: runner.name, files, tests }),
    announce: (line) => request.announce?.(line),
  };
  job.announce(`Runner: ${runner.name}${folder && ` in ${folder}`} (${why})`);
  const { facts, stop, env = {} } = await runner.run(job);
  const selected = facts.testFiles.flatMap((file) => (file.selected ? file.path : []));
  return {
    ...(await withSource(request, all, suite, facts)),
    tools: [runner.name],
    filter: filterBy(given, { flags: runner.filterFlags, selected, leftOut: undefined }),
    stop,
    launches: [{ runner, cwd, args, env, files: selected }],
  };
}
