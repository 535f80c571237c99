// Results as they come, one line of JSON each, so that the next run can reuse them and a killed one can resume.
// It is a cache: a line that cannot be read is only work to do again.
import { appendFileSync, readFileSync } from "node:fs";
import { z } from "zod";
import { intSet } from "../../model/primitives.ts";
import { atomicWrite } from "../../system/atomic-write.ts";

/** `unit` and `mutant` are fingerprints. Sets are of indexes into the unit's tests. */
const entrySchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("results"),
    unit: z.string(),
    results: z.array(z.tuple([z.string(), z.enum(["passed", "killed", "timeout"]), intSet, intSet])),
  }),
  z.object({ kind: z.literal("unreliable"), unit: z.string(), tests: intSet }),
  z.object({ kind: z.literal("suspects"), unit: z.string(), mutants: z.string(), failedOnNone: intSet }),
  /** Outlives changes to the code and the tests, as it only says whom to ask first. */
  z.object({ kind: z.literal("killer"), mutant: z.string(), file: z.string(), test: z.string() }),
]);
export type Entry = z.infer<typeof entrySchema>;

export interface Journal {
  past: Entry[];
  add(entry: Entry): void;
}

const KEPT_KILLERS = 200_000;

function entriesIn(path: string): Entry[] {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch {
    return [];
  }
  return text.split("\n").flatMap((line) => {
    try {
      return entrySchema.parse(JSON.parse(line));
    } catch {
      return [];
    }
  });
}

/** Opening it drops what no current unit can use. With no path, nothing is kept. */
export function openJournal(path: string | undefined, units: Set<string>, reuse: boolean): Journal {
  if (path === undefined) return { past: [], add() {} };
  const entries = reuse ? entriesIn(path) : [];
  const killers = new Map(entries.flatMap((entry) => (entry.kind === "killer" ? [[entry.mutant, entry]] : [])));
  const current = entries.filter((entry) => entry.kind !== "killer" && units.has(entry.unit));
  const past = [...[...killers.values()].slice(-KEPT_KILLERS), ...current];
  const lineOf = (entry: Entry): string => `${JSON.stringify(entry)}\n`;
  atomicWrite(path, past.map(lineOf).join(""));
  return { past, add: (entry) => appendFileSync(path, lineOf(entry)) };
}
