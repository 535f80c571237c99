// Asks Go which of the project's packages there are, and which of their files it builds here.
import { join } from "node:path";
import type { Stop } from "../../../model/words.ts";
import { isInside, relativePath } from "../../../system/paths.ts";
import type { SuiteJob } from "../../runner.ts";
import { type GoArguments, withoutCoverage } from "../arguments.ts";
import { askGo } from "../toolchain.ts";
import { IMPORT_FIELDS, type Importer, importsReader } from "./imports.ts";

const FIRST_TO_VET_OVERLAYS = 26;
const FIELDS = "Dir,ImportPath,Name,ForTest,DepOnly,Error,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles";

type FileField = "GoFiles" | "CgoFiles" | "TestGoFiles" | "XTestGoFiles" | "IgnoredGoFiles";
interface Listed extends Importer, Partial<Record<FileField, string[]>> {
  Name?: string;
  ForTest?: string;
  DepOnly?: boolean;
  Error?: { Err: string };
}

/** Files are paths from the root. */
export interface Package {
  importPath: string;
  name: string;
  /** In full. */
  folder: string;
  /** The arguments name it. The others are only imported. */
  isNamed: boolean;
  code: string[];
  /** Those in the package itself, then those in its `_test` package. */
  testFiles: string[];
  /** Test files that build constraints leave out. */
  unbuilt: string[];
}

export interface Module {
  packages: Package[];
  /** For each start of Go. */
  env: NodeJS.ProcessEnv;
  /** The path of Go's instrumenter. */
  coverTool: string;
  hasRaceDetector: boolean;
  /** The vet of an older Go reads the disk, and fails on the files that only the overlay has. */
  canVet: boolean;
  /** Of the project's Go source, the tests of this package use only what they import. */
  usesOnlyImports(importPath: string): boolean;
}

/** Go did not get as far as the packages. */
export class NotListed extends Error {
  readonly stop: Stop | null;
  constructor(message: string, stop: Stop | null) {
    super(message);
    this.stop = stop;
  }
}

/** It may download modules or a toolchain, so it runs under the watchdog. */
async function listPackages(job: SuiteJob, args: GoArguments, env: NodeJS.ProcessEnv): Promise<Listed[]> {
  const patterns = args.packages.length > 0 ? args.packages : ["./..."];
  // For each command that it lists, test binaries too, Go would ask git what to stamp it with.
  const words = [
    "list",
    "-e",
    "-deps",
    "-test",
    `-json=${FIELDS},${IMPORT_FIELDS}`,
    ...args.buildFlags,
    "-buildvcs=false",
    ...patterns,
  ];
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const { code, stop } = await job.watch("go", words, { env, onOutput: (chunk, from) => output[from].push(chunk) })
    .done;
  const listing = code === 0 ? Buffer.concat(output.stdout).toString() : "";
  const listed: Listed[] = JSON.parse(`[${listing.replace(/^\}\r?\n\{/gm, "},{")}]`);
  const error =
    code === 0
      ? listed.find((each) => !each.DepOnly && !each.Name)?.Error?.Err
      : Buffer.concat(output.stderr).toString();
  if (error === undefined || listed.some(({ DepOnly, Name }) => !DepOnly && Name)) return listed;
  // Go refuses a module that lies in a workspace and is no member of it.
  if (!/\bgo\.work\b|\bworkspace\b/.test(error) || env.GOWORK === "off")
    throw new NotListed(`Go lists no package: ${error}`.trim(), stop);
  env.GOWORK = "off";
  return listPackages(job, args, env);
}

function packagesIn(listed: Listed[], { root }: SuiteJob): Package[] {
  return listed.flatMap(({ Dir, ImportPath, Name, ForTest, DepOnly, ...files }): Package[] => {
    const isBinary = Name === "main" && ImportPath.endsWith(".test");
    if (!Dir || !Name || ForTest || isBinary || !isInside(root, Dir)) return [];
    if (`/${relativePath(root, Dir)}/`.includes("/vendor/")) return [];
    const pathsIn = (...fields: FileField[]): string[] =>
      fields.flatMap((field) => files[field] ?? []).map((name) => relativePath(root, join(Dir, name)));
    return [
      {
        importPath: ImportPath,
        name: Name,
        folder: Dir,
        isNamed: !DepOnly,
        code: pathsIn("GoFiles", "CgoFiles"),
        testFiles: pathsIn("TestGoFiles", "XTestGoFiles"),
        unbuilt: pathsIn("IgnoredGoFiles").filter((path) => path.endsWith("_test.go")),
      },
    ];
  });
}

/** Throws NotListed. */
export async function listModule(job: SuiteJob, args: GoArguments): Promise<Module> {
  const env: NodeJS.ProcessEnv = { PWD: job.cwd };
  const listed = await listPackages(job, args, env);
  const [settings, coverTool] = await Promise.all([
    askGo("go", ["env", "-json", "GOFLAGS", "GOMODCACHE", "GOVERSION"], job.cwd, env),
    askGo("go", ["tool", "-n", "cover"], job.cwd, env),
  ]);
  const { GOFLAGS, GOMODCACHE, GOVERSION } = JSON.parse(settings);
  if (withoutCoverage(GOFLAGS) !== GOFLAGS) env.GOFLAGS = withoutCoverage(GOFLAGS);
  // Some CI jobs keep the downloaded modules inside the project.
  const packages = packagesIn(listed, job).filter(({ folder }) => !GOMODCACHE || !isInside(GOMODCACHE, folder));
  const folders = new Set(packages.map(({ folder }) => folder));
  return {
    packages,
    usesOnlyImports: importsReader(listed, (folder) => folders.has(folder)),
    env,
    coverTool: coverTool.trim(),
    canVet: Number(/go1\.(\d+)/.exec(GOVERSION)?.[1]) >= FIRST_TO_VET_OVERLAYS,
    hasRaceDetector: args.names.has("race") || /(^|\s)--?race\b/.test(GOFLAGS),
  };
}
