// Results as they come, one line of JSON each, so that the next run can reuse them and a killed one can resume.
// It is a cache: a line that cannot be read is only work to do again.
import { appendFileSync, readFileSync } from "node:fs";
import { z } from "zod";
import { intSet } from "../../model/primitives.ts";
import { atomicWrite } from "../../system/atomic-write.ts";

/** `testFile` and `mutant` are fingerprints. Sets are of indexes into the test file's tests. */
const entrySchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("results"),
    testFile: z.string(),
    results: z.array(z.tuple([z.string(), z.enum(["passed", "killed", "timeout"]), intSet, intSet])),
  }),
  z.object({ kind: z.literal("unreliable"), testFile: z.string(), tests: intSet }),
  z.object({ kind: z.literal("suspects"), testFile: z.string(), mutants: z.string(), failedOnNone: intSet }),
  /** Outlives changes to the code and the tests, as it only says whom to ask first. */
  z.object({ kind: z.literal("killer"), mutant: z.string(), file: z.string(), test: z.string() }),
]);
export type Entry = z.infer<typeof entrySchema>;

export interface ResultCache {
  past: Entry[];
  add(entry: Entry): void;
}

const KEPT_KILLERS = 200_000;

function readEntries(path: string): Entry[] {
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

/** Opening it drops what no current test file can use. With no path, nothing is kept. */
export function openResultCache(path: string | undefined, testFiles: Set<string>, reuse: boolean): ResultCache {
  if (path === undefined) return { past: [], add() {} };
  const entries = reuse ? readEntries(path) : [];
  const killers = new Map(entries.flatMap((entry) => (entry.kind === "killer" ? [[entry.mutant, entry]] : [])));
  const current = entries.filter((entry) => entry.kind !== "killer" && testFiles.has(entry.testFile));
  const past = [...[...killers.values()].slice(-KEPT_KILLERS), ...current];
  const lineOf = (entry: Entry): string => `${JSON.stringify(entry)}\n`;
  atomicWrite(path, past.map(lineOf).join(""));
  return { past, add: (entry) => appendFileSync(path, lineOf(entry)) };
}
