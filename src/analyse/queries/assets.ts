// A branch's owner tests by function, and the work that is left.

import { z } from "zod";
import { isAnonymous } from "../../model/anonymous.ts";
import { compareText, groupBy } from "../../model/lists.ts";
import type { Analysis, Finding, FunctionReport, Report, TestReport } from "../../model/report.ts";
import { type Conventions, extensionOf, familyOf, ownerOf, ownerPathFor } from "../../ownership/owner-path.ts";
import { numbered } from "../numbered.ts";

/** Those that ask for work come first. */
export const ASSET_STATUSES = ["broken", "lost-target", "unowned", "not-run", "passing"] as const;

export const assetSchema = z
  .object({
    status: z
      .enum(ASSET_STATUSES)
      .describe("`unowned` is a function that is new or changed since `base`, with no owner."),
    file: z.string().nullable().describe("The source file. Null where the target is lost."),
    function: z.string(),
    line: z.int().nullable(),
    path: z.string().describe("The owner file. For `unowned`, where it belongs."),
    tests: z.int(),
    cause: z.string().nullable(),
    candidate: z.string().nullable().describe("A candidate for this function that is already waiting."),
  })
  .meta({ id: "Asset" });
export type Asset = z.infer<typeof assetSchema>;

function healthOf(
  tests: TestReport[],
  findings: Finding[],
  fault: string | undefined,
): Pick<Asset, "status" | "cause"> {
  const orphan = findings.find(({ code }) => code === "orphan");
  if (orphan) return { status: "lost-target", cause: orphan.message };
  const bad = tests.find(({ outcome }) => outcome === "failed" || outcome === "no-result");
  const cause =
    fault ??
    (bad && `"${bad.name}" ${bad.outcome === "failed" ? "failed" : "has no result"}.`) ??
    findings.find(({ level }) => level === "block")?.message;
  if (cause) return { status: "broken", cause };
  return { status: tests.some(({ outcome }) => outcome === "passed") ? "passing" : "not-run", cause: null };
}

function changedSince(base: Report, { functions }: Report): FunctionReport[] {
  const keyOf = ({ file, name }: FunctionReport): string => `${file}\0${name}`;
  const before = numbered(base.functions, keyOf);
  const measuredBefore = base.functions.length > 0;
  return [...numbered(functions, keyOf)].flatMap(([key, now]) => {
    const old = before.get(key);
    // Coverage files carry no hash of a function's text, and without one a change is not known.
    return (old ? old.hash && now.hash && old.hash !== now.hash : measuredBefore) ? now : [];
  });
}

/** The innermost folder above a Python file that has tests. An owner file further up would miss their environment. */
function folderWithTests(file: string, testFiles: string[]): string {
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  const hasTests = testFiles.some((path) => path.startsWith(folder) && path.endsWith(".py"));
  return hasTests || folder === "" ? folder : folderWithTests(folder.slice(0, -1), testFiles);
}

export function assetsIn({ report, facts }: Analysis, conventions: Conventions, base?: Report): Asset[] {
  const tests = groupBy(report.tests, ({ file }) => file);
  const findings = groupBy(report.findings, ({ file }) => file);
  const faults = new Map(facts.faults.map(({ file, message }) => [file, message]));
  const functions = new Map(report.functions.flatMap((each) => each.owners.map((path) => [path, each] as const)));
  const paths = [...new Set([...facts.testFiles.map(({ path }) => path), ...tests.keys()])];
  const owners = paths.flatMap((path) => {
    const owner = ownerOf(path, conventions);
    return owner ? { ...owner, path } : [];
  });

  const owned = owners.map(({ path, name }): Asset => {
    const own = tests.get(path) ?? [];
    const { file = null, line = null } = functions.get(path) ?? {};
    const health = healthOf(own, findings.get(path) ?? [], faults.get(path));
    return { ...health, file, function: name, line, path, tests: own.length, candidate: null };
  });

  const homes = [...new Set(owners.map(({ home }) => home))].sort((a, b) => b.length - a.length);
  const pythonHomes = homes.filter((home) => owners.some((each) => each.home === home && each.path.endsWith(".py")));
  const extensions = new Map(owners.map(({ path }) => [familyOf(path), extensionOf(path)]));
  const unowned = (base ? changedSince(base, report) : [])
    .filter(({ owners, name, hash }) => owners.length === 0 && !(hash ? isAnonymous(name) : name.startsWith("(")))
    .map(({ file, name, line }): Asset => {
      const isPython = file.endsWith(".py");
      const nearest = (isPython ? pythonHomes : homes).find((each) => file.startsWith(each));
      const home = nearest ?? (isPython ? folderWithTests(file, paths) : "");
      const path = ownerPathFor(file, name, extensions.get(familyOf(file)) ?? extensionOf(file), home, conventions);
      return { status: "unowned", file, function: name, line, path, tests: 0, cause: null, candidate: null };
    });

  const rank = ({ status }: Asset): number => ASSET_STATUSES.indexOf(status);
  return [...owned, ...unowned].sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path));
}
