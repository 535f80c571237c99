// A suite of Python or Go is detected by its tests. Before the first is written, it has to be named.
import { posix } from "node:path";
import type { Config } from "../../model/config.ts";
import { distinct } from "../../model/lists.ts";
import { RUNNERS } from "../../runners/index.ts";
import { type AnyRunner, runsJavaScript } from "../../runners/runner.ts";
import { listFiles } from "../../source/find.ts";
import { isSourcePath, isTestFile } from "../../source/kinds.ts";

/** With no `files` named, they are all the source of a project that has no test at all. */
export function withFirstSuites(root: string, config: Config, files: string[] | undefined): Config {
  const all = listFiles(root);
  const hasTests = all.some((path) => isTestFile(path, config.conventions));
  const wanted = files ?? (hasTests ? [] : all.filter((path) => isSourcePath(path, config)));
  const runners: readonly AnyRunner[] = RUNNERS;
  const added = runners.flatMap((runner) => {
    if (runsJavaScript(runner) || config.suites?.some((suite) => suite.runner === runner.name)) return [];
    const { extensions, manifests } = runner.language;
    const found = runner.findSuites({ root, config, all });
    const homes = all
      .filter((path) => manifests.includes(posix.basename(path)))
      .map((path) => path.slice(0, path.lastIndexOf("/") + 1))
      .sort((a, b) => b.length - a.length);
    return wanted
      .filter(
        (file) => extensions.includes(posix.extname(file)) && !found.some(({ folder }) => file.startsWith(folder)),
      )
      .flatMap((file) => homes.find((folder) => file.startsWith(folder)) ?? (files ? "" : []))
      .map((folder) => ({ runner: runner.name, folder: folder || "." }));
  });
  return added.length > 0 ? { ...config, suites: [...(config.suites ?? []), ...distinct(added)] } : config;
}
