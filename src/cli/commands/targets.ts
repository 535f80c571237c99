import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { loadConfig } from "../../config/load.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { groupBy } from "../../model/lists.ts";
import { listSome, plural } from "../../model/phrases.ts";
import { parseMutable } from "../../mutate/plan/mutable-file.ts";
import { resolveScopeOfPaths } from "../../mutate/plan/scope.ts";
import { assess, type LeftOut, type Measured, pickTargets, REASONS, type Targets } from "../../mutate/targets/pick.ts";
import { tableLines } from "../../render/terminal-table.ts";
import { plain } from "../../render/terminal-text.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { parseCount, type RootFlags, rootOf, withRoot } from "../flags.ts";
import { listMutableSources, parseSeed } from "../mutation-flags.ts";

interface Flags extends RootFlags {
  count: number;
  seed: number;
  output?: string;
  json?: boolean;
}

function describe({ seed, targets, leftOut }: Targets): string[] {
  const rows = targets.map(({ file, line, name, lines, branches, points }) => [
    plain(`${file}:${line} ${name}`),
    ...[lines, branches, points].map(String),
  ]);
  const byReason = groupBy(leftOut, ({ reason }) => reason);
  const reasons = Object.entries(REASONS).flatMap(([reason, words]) => {
    const group = byReason.get(reason as LeftOut["reason"]) ?? [];
    const names = group.map(({ name, detail }) => plain(`${name} (${detail})`));
    return group.length > 0 ? [`  ${group.length} ${words}: ${listSome(names)}`] : [];
  });
  return [
    `${plural(targets.length, "target")}, with seed ${seed}`,
    ...(rows.length > 0 ? tableLines([["Function", "Lines", "Branches", "Mutable points"], ...rows]) : []),
    ...(reasons.length > 0
      ? ["", `Left out: ${plural(leftOut.length, "function")} (--json lists each)`, ...reasons]
      : []),
  ];
}

async function listTargets(given: string[], flags: Flags): Promise<void> {
  const root = rootOf(flags);
  const sources = listMutableSources(root, loadConfig(root));
  const scope = given.length > 0 ? resolveScopeOfPaths(root, given, sources) : undefined;
  const functions: (Measured | LeftOut)[][] = [];
  for (const path of sources.filter((each) => scope?.hasFile(each) ?? true)) {
    try {
      functions.push(assess(await parseMutable(path, readFileSync(join(root, path), "utf8"))));
    } catch (error) {
      console.error(plain(`proofline: ${path} is left out, as it cannot be parsed: ${messageOf(error)}`));
    }
  }
  const picked = pickTargets(functions.flat(), flags.count, flags.seed);
  const json = `${JSON.stringify(picked, null, 2)}\n`;
  try {
    if (flags.output !== undefined) atomicWrite(flags.output, json);
  } catch (error) {
    throw new UsageError(`${flags.output} cannot be written: ${messageOf(error)}. Give --output a writable file.`);
  }
  process.stdout.write(flags.json ? json : `${describe(picked).join("\n")}\n`);
}

export function define(command: Command): void {
  withRoot(command)
    .argument("[source...]", "files, folders or globs to pick from (default: all source)")
    .option("--count <n>", "how many to pick", parseCount, 20)
    .option("--seed <n>", "another seed draws another set", parseSeed, 1)
    .option("--output <file>", "write the set as JSON, for mutate --targets and compare --targets")
    .option("--json", "print that JSON")
    .action(listTargets);
}
