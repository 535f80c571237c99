import { join, posix } from "node:path";
import { SAMPLES } from "../../collect/suites/find-suites.ts";
import { isTestFile } from "../../source/kinds.ts";
import { readText } from "../../system/text.ts";
import type { FoundSuite, SuiteSearch } from "../runner.ts";

/** The files that pytest reads its settings from, each with what must be in it, in pytest's order. */
export const PYTEST_CONFIGS: Record<string, RegExp> = {
  "pytest.toml": /^/,
  ".pytest.toml": /^/,
  "pytest.ini": /^/,
  ".pytest.ini": /^/,
  "pyproject.toml": /^\[tool\.pytest\b/m,
  "tox.ini": /^\[pytest\]/m,
  "setup.cfg": /^\[tool:pytest\]/m,
};
/** A project with one of these has an environment of its own, whatever is configured above it. */
const LOCKS = ["uv.lock", "poetry.lock", "Pipfile.lock"];
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];
const DEFAULT_NAME = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const NAMES_FILES = /^python_files\s*=/m;
const DECLARES_TESTS = /^\s*(async\s+)?def test|^class .*TestCase\b/m;

/** Innermost first, each with a closing slash. The root is the empty one. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [""] : [`${folder}/`, ...foldersAbove(folder)];
}

/** A test file belongs to the nearest folder that configures pytest, else to the nearest Python project. */
export function findSuites({ root, config, all }: SuiteSearch): FoundSuite[] {
  const modules = all.filter((path) => path.endsWith(".py"));
  if (modules.length === 0) return [];
  const paths = new Set(all);
  const firstOf = (folder: string, names: string[]): string | undefined =>
    names.find((name) => paths.has(folder + name));
  const configs = new Map<string, string | undefined>();
  function configIn(folder: string): string | undefined {
    const isSet = ([name, section]: [string, RegExp]): boolean =>
      paths.has(folder + name) && section.test(readText(join(root, folder, name)));
    if (!configs.has(folder)) configs.set(folder, Object.entries(PYTEST_CONFIGS).find(isSet)?.[0]);
    return configs.get(folder);
  }

  /** Where the config has patterns of its own, a test file may have any name. */
  const withPatterns = all
    .filter(
      (path) => Object.hasOwn(PYTEST_CONFIGS, posix.basename(path)) && NAMES_FILES.test(readText(join(root, path))),
    )
    .flatMap((path) => foldersAbove(path).slice(0, 1));
  const oddlyNamed = withPatterns.flatMap(
    (folder) =>
      modules.find((path) => path.startsWith(folder) && DECLARES_TESTS.test(readText(join(root, path)))) ?? [],
  );
  const candidates = [...modules.filter((path) => isTestFile(path, config.conventions)), ...oddlyNamed];

  const suites = new Map<string, string>();
  for (const path of candidates) {
    const above = foldersAbove(path);
    const folder =
      above.find((each) => configIn(each) ?? firstOf(each, LOCKS)) ??
      above.find((each) => firstOf(each, MANIFESTS)) ??
      "";
    if (suites.has(folder) || SAMPLES.test(path.slice(folder.length))) continue;
    const configFile = configIn(folder);
    const isConftest = posix.basename(path) === "conftest.py";
    // Django has a runner of its own, and its tests fail under a pytest that is not set up for them.
    if (!configFile && !isConftest && above.some((each) => paths.has(`${each}manage.py`))) continue;
    const isNamed = DEFAULT_NAME.test(path) || path.endsWith(`${config.conventions.suffix}.py`);
    if (configFile || (isNamed && DECLARES_TESTS.test(readText(join(root, path)))))
      suites.set(folder, configFile ?? path);
  }
  return [...suites].map(([folder, why]) => ({ folder, why }));
}

/** `pytest ARGS`, also behind `python -m`, `uv run` or `poetry run`. */
export function argumentsIn(words: string[]): string[] | undefined {
  const at = words.findIndex((word) => /(^|\/)py\.?test$/.test(word));
  const isStart = at === 0 || (at > 0 && /^(-m|run)$/.test(words[at - 1] ?? ""));
  return isStart ? words.slice(at + 1) : undefined;
}
