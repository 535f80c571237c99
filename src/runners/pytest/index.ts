import type { LanguageRunner } from "../runner.ts";
import { argumentsIn, findSuites, PYTEST_CONFIGS } from "./detect.ts";

export const pytest = {
  name: "pytest",
  title: "pytest",
  usage: "python -m pytest FILE",
  language: {
    name: "Python",
    extensions: [".py"],
    manifests: [...Object.keys(PYTEST_CONFIGS), "requirements.txt", "uv.lock", "poetry.lock", "Pipfile.lock"],
  },
  filterFlags: ["-k", "-m", "--deselect", "--ignore", "--ignore-glob", "--lf", "--last-failed", "--sw", "--stepwise"],
  findSuites,
  argumentsIn,
  collectsAnyFile: true,
  whatToInstall: async (place) => (await import("./environment.ts")).whatToInstall(place),
  dependencies: {
    command: async (place) => (await import("./environment.ts")).installCommand(place),
    variables: () => ({ POETRY_VIRTUALENVS_IN_PROJECT: "true", PIPENV_VENV_IN_PROJECT: "1" }),
    areInProject: async (place) => (await import("./environment.ts")).hasOwnEnvironment(place),
  },
  run: async (job) => (await import("./collect/run.ts")).runPytest(job),
  outline: async (path, text) => (await import("./collect/source-file.ts")).outlineSourceFile(path, text),
  mutate: async (sandbox, baseline) => (await import("./mutate/engine.ts")).pytestEngine(sandbox, baseline),
  ownerFile: async (request) => (await import("./owner-file.ts")).newOwnerFile(request),
} as const satisfies LanguageRunner;
