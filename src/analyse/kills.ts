import { unpack } from "../model/int-set.ts";
import { groupBy } from "../model/lists.ts";
import type { FunctionReport } from "../model/report.ts";
import type { Context } from "./context.ts";

/** Gives each mutated function its kill counts. A timeout is a kill; a mutant that could not be judged is left out. */
export function countKills({ facts }: Context, functions: readonly FunctionReport[]): void {
  if (!facts.mutation) return;
  const named = groupBy(functions, ({ file, name }) => `${file}\0${name}`);
  for (const { file, function: name, line, status, killedBy } of facts.mutation.mutants) {
    const holder = named.get(`${file}\0${name}`)?.findLast((each) => each.line <= line);
    if (!holder || name === undefined || status === "error") continue;
    holder.kills ??= { total: 0, byOwner: 0, byAny: 0 };
    holder.kills.total++;
    if (status !== "killed" && status !== "timeout") continue;
    holder.kills.byAny++;
    if (unpack(killedBy).some((test) => holder.owners.includes(facts.tests[test]?.file ?? ""))) holder.kills.byOwner++;
  }
}
