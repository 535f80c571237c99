// The dependencies of a project's suites in languages other than JavaScript.
import { resolve } from "node:path";
import { findLanguageSuites } from "../../../../collect/suites/find-suites.ts";
import { settingFor } from "../../../../collect/suites/settings.ts";
import type { Config } from "../../../../model/config.ts";
import { RUNNERS } from "../../../../runners/index.ts";
import { type AnyRunner, type Dependencies, runsJavaScript, type SuitePlace } from "../../../../runners/runner.ts";
import { listFiles } from "../../../../source/find.ts";

const LANGUAGE_RUNNERS = RUNNERS.flatMap((runner: AnyRunner) => (runsJavaScript(runner) ? [] : runner));

export const MANIFESTS = new Set<string>(LANGUAGE_RUNNERS.flatMap(({ language }) => language.manifests));

/** For both steps of a job, so that the tests find what the install left. */
export function cacheVariables(cache: string): Record<string, string> {
  return Object.assign({}, ...LANGUAGE_RUNNERS.map(({ dependencies }) => dependencies.variables(cache)));
}

function findWanted(root: string, config: Config): { dependencies: Dependencies; place: SuitePlace }[] {
  const runners = LANGUAGE_RUNNERS.filter(({ name }) => name === (config.runner ?? name));
  return findLanguageSuites(runners, { root, config, all: listFiles(root) })
    .filter(({ runner, folder }) => !settingFor(config, runner.name, folder)?.skip)
    .map(({ runner, folder }) => ({
      dependencies: runner.dependencies,
      place: { root, home: root, cwd: resolve(root, folder) },
    }));
}

export async function findInstalls(root: string, config: Config): Promise<{ command: string; cwd: string }[]> {
  const installs = findWanted(root, config).map(async ({ dependencies, place }) => {
    const command = await dependencies.command(place);
    return command ? [{ command, cwd: place.cwd }] : [];
  });
  return (await Promise.all(installs)).flat();
}

export async function hasInstalled(root: string, config: Config): Promise<boolean> {
  const answers = findWanted(root, config).map(({ dependencies, place }) => dependencies.areInProject?.(place));
  return (await Promise.all(answers)).includes(true);
}
