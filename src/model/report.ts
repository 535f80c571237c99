import { z } from "zod";
import { changeSchema } from "./change.ts";
import type { Combined } from "./combine.ts";
import type { Facts } from "./evidence.ts";
import { mutantSchema } from "./mutation.ts";
import { countSchema, lineNumber, natural, placeSchema } from "./primitives.ts";
import { timeoutSchema } from "./test-evidence.ts";
import { FATES, OUTCOMES, STANDINGS, STATES, VERDICTS } from "./words.ts";
import { writingSchema } from "./writing.ts";

const state = z.enum(STATES);
const outcome = z.enum(OUTCOMES);
/** How many earlier tests of the file have the same name. Absent for none. */
const repeat = natural.optional();

export const findingSchema = z.object({
  /** Stays the same when lines move. */
  id: z.string(),
  code: z.string(),
  level: z.enum(["block", "warn"]),
  file: z.string(),
  test: z.string().optional(),
  repeat,
  line: lineNumber.optional(),
  /** What was seen, and what to do. */
  message: z.string(),
  /** The baseline has it too, or is from a release that did not know its code. It does not block. */
  known: z.boolean().optional(),
  /** Its test has a more telling finding, which a person is shown in its place. */
  outranked: z.boolean().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const fileReportSchema = z.object({
  path: z.string(),
  state,
  lines: z.object({ covered: z.array(lineNumber), missed: z.array(lineNumber) }),
  /** Null where no input has branches for it. */
  branches: countSchema.nullable(),
  /** Its file-level owners. */
  owners: z.array(z.string()),
});
export type FileReport = z.infer<typeof fileReportSchema>;

/** Of the mutants that were judged: `total` leaves out errors. */
const killsSchema = z.object({ total: natural, byOwner: natural, byAny: natural });

export const functionReportSchema = z.object({
  file: z.string(),
  name: z.string(),
  line: lineNumber,
  endLine: lineNumber,
  state,
  lines: countSchema,
  owners: z.array(z.string()),
  branches: countSchema.nullable(),
  /** How many tests entered it. Null where the evidence has no per-test facts. */
  tests: natural.nullable(),
  hash: z.string().optional(),
  kills: killsSchema.optional(),
});
export type FunctionReport = z.infer<typeof functionReportSchema>;

export const testReportSchema = z.object({
  file: z.string(),
  project: z.string().optional(),
  name: z.string(),
  repeat,
  outcome,
  /** For a passing test. */
  checked: z.enum(STANDINGS).optional(),
  /** The code that flags it, that it is excused from, or whose facts are missing. */
  code: z.string().optional(),
  /** The name of the exception that applies. */
  excuse: z.string().optional(),
  /** Why it is excused or not checked, as a sentence. */
  reason: z.string().optional(),
  assertions: natural.nullable(),
  /** Indexes into `functions`. */
  entered: z.array(natural),
  line: lineNumber.optional(),
  /** Index into `functions`: the one that its file owns. */
  owns: natural.optional(),
  flaky: z.boolean().optional(),
  /** It asserts nothing, but entered a function that can throw. */
  smoke: z.boolean().optional(),
  /** Why it timed out, and the last product line that it reached. */
  timeout: z.object({ kind: timeoutSchema.shape.kind, at: placeSchema.optional() }).optional(),
});
export type TestReport = z.infer<typeof testReportSchema>;

const patchLines = z.array(lineNumber);
export const patchSchema = z.object({
  base: z.string(),
  covered: natural,
  missed: natural,
  notRun: natural,
  /** Those of the covered lines that hold a branch or a function that did not run. Absent for none. */
  partial: natural.optional(),
  files: z.array(
    z.object({
      path: z.string(),
      covered: patchLines,
      missed: patchLines,
      notRun: patchLines,
      partial: patchLines.optional(),
    }),
  ),
});
export type Patch = z.infer<typeof patchSchema>;

export const totalsSchema = z.object({
  executed: countSchema,
  project: countSchema,
  functions: z.record(state, natural),
  tests: z.record(outcome, natural),
  /** Of the passing tests. These three are absent from the first release's reports. */
  checked: z.record(z.enum(STANDINGS), natural).optional(),
  /** The flagged tests that prove nothing. The rest have another fault, such as a leaked mock. */
  fake: natural.optional(),
  /** The passing tests that are not flagged, and have a finding that only advises. */
  advised: natural.optional(),
});
export type Totals = z.infer<typeof totalsSchema>;

const measuresSchema = functionReportSchema.pick({ state: true, lines: true, branches: true });
const fallenFunctionSchema = functionReportSchema
  .pick({ file: true, name: true, line: true })
  .extend({ before: measuresSchema, after: measuresSchema });
export type FallenFunction = z.infer<typeof fallenFunctionSchema>;

/** What changed since an earlier report. */
export const comparisonSchema = z.object({
  before: z.object({ verdict: z.enum(VERDICTS), totals: totalsSchema }),
  /** Ids in `findings`. */
  newFindings: z.array(z.string()),
  /** All that are gone. Only `fate`, which the first release's reports lack, says whether one was really fixed. */
  fixedFindings: z.array(findingSchema.extend({ fate: z.enum(FATES).optional() })),
  /** The functions that no longer run, or run a smaller share of their lines or branches. */
  fallen: z.array(fallenFunctionSchema).optional(),
  /** Only those that differ. Null is absent on that side. */
  files: z.array(z.object({ path: z.string(), before: countSchema.nullable(), after: countSchema.nullable() })),
  functions: z.array(
    z.object({
      file: z.string(),
      name: z.string(),
      /** In this report. Absent for one that is gone. */
      line: lineNumber.optional(),
      before: state.nullable(),
      after: state.nullable(),
    }),
  ),
  tests: z.array(
    z.object({ file: z.string(), name: z.string(), repeat, before: outcome.nullable(), after: outcome.nullable() }),
  ),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const waiverReportSchema = z.object({
  file: z.string(),
  test: z.string().optional(),
  line: lineNumber,
  code: z.string(),
  reason: z.string(),
  /** It held back a finding. */
  used: z.boolean(),
});
export type WaiverReport = z.infer<typeof waiverReportSchema>;

/** report.json */
export const reportSchema = z.object({
  formatVersion: z.literal(1),
  verdict: z.enum(VERDICTS),
  reasons: z.array(z.string()),
  /** No data is missing, and no filter left tests out. It is apart from the verdict. */
  complete: z.boolean(),
  /** Why it is not, with no full stop: "The tests were filtered by -t adds". */
  incomplete: z.string().optional(),
  notes: z.array(z.string()),
  totals: totalsSchema,
  files: z.array(fileReportSchema),
  functions: z.array(functionReportSchema),
  tests: z.array(testReportSchema),
  /** Worst first. */
  findings: z.array(findingSchema),
  /** The codes that its release could raise from its evidence. Absent from the first release's reports. */
  codes: z.array(z.string()).optional(),
  /** Those of them that the config turns off. Absent for none. */
  codesOff: z.array(z.string()).optional(),
  waivers: z.array(waiverReportSchema),
  patch: patchSchema.optional(),
  /** From `check` and `verify --base`. */
  change: changeSchema.optional(),
  /** From `agent write`. */
  writing: writingSchema.optional(),
  baseline: comparisonSchema.optional(),
  mutants: z.array(mutantSchema).optional(),
});
export type Report = z.infer<typeof reportSchema>;

/** A report.json that is read back may lack `complete`. */
export const storedReportSchema = reportSchema.partial({ complete: true });
export type StoredReport = z.infer<typeof storedReportSchema>;

/** A Report with the facts behind it: all that a page may show. */
export interface Analysis {
  report: Report;
  /**
   * `facts.files[i]` is `report.files[i]`. `facts.tests[i]` is `report.tests[i]`; tests with no outcome follow those,
   * and are not in the report. `report.functions` lists each file's functions in turn, in the order of `facts`.
   */
  facts: Facts & Pick<Combined, "uncommitted">;
  /** The text of source and test files, by path. */
  sources: ReadonlyMap<string, string>;
}
