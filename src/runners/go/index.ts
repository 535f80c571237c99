import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { FoundSuite, LanguageRunner, SuiteSearch } from "../runner.ts";
import { whatToInstall } from "./toolchain.ts";

/** Go passes over these folders. */
const HIDDEN = /(^|\/)([_.][^/]*|testdata|vendor)\//;

/** Each module that has a test of its own. */
function findSuites({ all }: SuiteSearch): FoundSuite[] {
  const folders = all.flatMap((path) => (posix.basename(path) === "go.mod" ? path.slice(0, -"go.mod".length) : []));
  const innermostFirst = folders.toSorted((a, b) => b.length - a.length);
  const tests = all.filter((path) => path.endsWith("_test.go") && !HIDDEN.test(path));
  const tested = new Set(tests.map((path) => innermostFirst.find((folder) => path.startsWith(folder))));
  return folders.filter((folder) => tested.has(folder)).map((folder) => ({ folder, why: "go.mod" }));
}

const needsDownload = (folder: string): boolean =>
  existsSync(join(folder, "go.sum")) && !existsSync(join(folder, "vendor/modules.txt"));

export const go = {
  name: "go",
  title: "go test",
  usage: "go test ./FOLDER -run NAME",
  language: { name: "Go", extensions: [".go"], manifests: ["go.mod", "go.sum", "go.work"] },
  filterFlags: ["-run", "--run", "-skip", "--skip", "-test.run", "-test.skip"],
  findSuites,
  buildsUntested: true,
  argumentsIn: ([program, command, ...args]) => (program === "go" && command === "test" ? args : undefined),
  whatToInstall,
  dependencies: {
    command: async ({ cwd }) => (needsDownload(cwd) ? "go mod download" : undefined),
    variables: (cache) => ({ GOMODCACHE: join(cache, "go-modules") }),
  },
  run: async (job) => (await import("./collect/run.ts")).runGo(job),
  mutate: async (sandbox, baseline) => (await import("./mutate/engine.ts")).goEngine(sandbox, baseline),
  ownerFile: async (request) => (await import("./owner-file.ts")).ownerFileFor(request),
} as const satisfies LanguageRunner;
