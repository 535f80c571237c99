import { z } from "zod";
import { intSet, lineNumber, natural, placeSchema } from "./primitives.ts";
import { OUTCOMES } from "./words.ts";

/** What was executed in one source file, loading aside. */
export const touchSchema = z.object({
  /** Index into `files`. */
  file: natural,
  lines: intSet,
  /** Indexes into that file's `functions`: those entered. */
  functions: intSet,
  /** Indexes into that file's `branches`: those taken. */
  branches: intSet,
});
export type Touch = z.infer<typeof touchSchema>;

/**
 * Work that ran once for several tests, stored once. All kinds count as entering. `file` (a test file's top level,
 * and the hooks of setup files) alone does not show that a test did anything. `widened` is work that may have been the test's: it overlapped
 * with another test, or outlived it.
 */
export const scopeSchema = z.object({
  kind: z.enum(["file", "describe", "hook", "widened"]),
  touches: z.array(touchSchema),
});
export type Scope = z.infer<typeof scopeSchema>;

/** One assertion in the code, and what it did for one test. */
export const checkSchema = placeSchema.extend({
  /** Its source, shortened. Absent when the source is left out. */
  text: z.string().optional(),
  count: natural,
  compares: z.enum(["values", "literals", "itself"]),
  /** It only asks that a value exists, has a type, or is of the class that the test just constructed. */
  weak: z.boolean().optional(),
  /** It failed and the failure was caught, neither by a retrying helper nor by a test that expected it. */
  swallowed: z.boolean(),
});
export type Check = z.infer<typeof checkSchema>;

/** Ways in which a test reaches the product without executing a line of it in its own process. */
export const CONTACTS = [
  "read-export",
  "constructed",
  "read-filled",
  "loaded-module",
  "ignored-code",
  "child-process",
  "network",
  "types",
  "read-file",
] as const;
export type Contact = (typeof CONTACTS)[number];

/** From a comment: `// proofline-waive no-assertion: the reason`. Codes are as written, so one may be unknown. */
export const waiverSchema = z.object({ codes: z.array(z.string()), reason: z.string(), line: lineNumber });
export type Waiver = z.infer<typeof waiverSchema>;

/** `target#func`, from an `@owner` comment or the test's metadata. Never believed, only compared with the path. */
export const claimSchema = z.object({ owner: z.string(), line: lineNumber.optional() });
export type Claim = z.infer<typeof claimSchema>;

export const testErrorSchema = z.object({
  message: z.string(),
  stack: z.string().optional(),
  /** The innermost frame in the project. */
  at: placeSchema.optional(),
  expected: z.string().optional(),
  actual: z.string().optional(),
});
export type TestError = z.infer<typeof testErrorSchema>;

export const timeoutSchema = z.object({
  kind: z.enum(["busy-loop", "never-settles", "pending-timer", "open-socket"]),
  /** The last product lines that it reached, oldest first. */
  path: z.array(placeSchema),
});
export type Timeout = z.infer<typeof timeoutSchema>;

const calleeSchema = placeSchema.extend({ name: z.string() });
export type Callee = z.infer<typeof calleeSchema>;

const tracedCallSchema = z.object({
  /** The id of the call that was running when this one began. Null where it is not known, as for a timer's callback. */
  caller: z.union([natural, z.literal("test"), z.null()]),
  /** For a closure whose caller is not known: the id of the call that made it. */
  madeBy: natural.optional(),
  /** Other tests were running, and it may be one of theirs. */
  shared: z.boolean().optional(),
  /** Its end was not recorded. */
  unfinished: z.boolean().optional(),
});
export type TracedCall = z.infer<typeof tracedCallSchema>;

/** Raw events of `run --trace`, in order. A call leaves at each `await` or `yield`, and enters again when it resumes. */
export const traceSchema = z.object({
  /** `[1 for enter or 0 for leave, call id, index into callees, microseconds since the test began]` */
  events: z.array(z.tuple([z.literal([0, 1]), natural, natural, z.number()])),
  /** By call id. Version 0.1.0 recorded neither these nor pauses, so its events do not show who called whom. */
  calls: z.array(tracedCallSchema).optional(),
  callees: z.array(calleeSchema),
  /** Events past the limit, which were not kept. */
  dropped: natural,
});
export type Trace = z.infer<typeof traceSchema>;

export const testEvidenceSchema = z.object({
  file: z.string(),
  project: z.string().optional(),
  /** Suite titles and the test's own, joined by " > ". For a whole file, its path. */
  name: z.string(),
  /** Counts the earlier tests of the same file, project and name. The four together identify a test. */
  repeat: natural,
  /** `file` where the input tells test files apart but not the cases in them. */
  grain: z.enum(["case", "file"]),
  line: lineNumber.optional(),
  /** The last line of its text, where that was parsed. */
  endLine: lineNumber.optional(),
  /** Null where the input says what a test executed but not how it ended, as LCOV's `TN:` does. */
  outcome: z.enum(OUTCOMES).nullable(),
  milliseconds: z.number().optional(),
  /** It failed, then passed on a retry. */
  flaky: z.boolean().optional(),
  /** It failed only while it was measured. Its outcome is a plain run's, and what it executed is not known. */
  disturbed: z.boolean().optional(),
  /** A subtest of Go's. It has an outcome alone: what it ran counts for its top-level test. */
  subtest: z.boolean().optional(),
  expectedFailure: z.boolean().optional(),
  /** Its own work, with that of its `beforeEach` and `afterEach` hooks. Null where the input has outcomes only. */
  touches: z.array(touchSchema).nullable(),
  /** Indexes into `scopes`. */
  scopes: z.array(natural),
  /** Assertions executed, `checks` and those inside libraries. Null where it cannot be known. */
  assertions: natural.nullable(),
  checks: z.array(checkSchema),
  /** Null where the collector cannot see contacts. */
  contacts: z.array(z.enum(CONTACTS)).nullable(),
  /** All that ran for it is source that is only there to serve tests. */
  onlySupport: z.boolean().optional(),
  /**
   * Every assertion examined only what the test made itself. `copies` are its own functions and classes on the way
   * that do use the product, and `imports` the source files in which to look for their namesakes.
   */
  ownValues: z.object({ copies: z.array(z.string()), imports: z.array(z.string()) }).optional(),
  /** The lines of assertions in its body that ran in none of its cases. */
  unreached: z.array(lineNumber).optional(),
  /** What it left in place for the next test: "a spy on console.log", "fake timers". */
  leaks: z.array(z.string()).optional(),
  waivers: z.array(waiverSchema).optional(),
  claims: z.array(claimSchema).optional(),
  error: testErrorSchema.optional(),
  timeout: timeoutSchema.optional(),
  trace: traceSchema.optional(),
});
export type TestEvidence = z.infer<typeof testEvidenceSchema>;

/** A test file that exists, whether or not it ran. */
export const testFileEvidenceSchema = z.object({
  path: z.string(),
  hash: z.string().nullable(),
  /** The runner was to run it in this part. False for another shard's files, and those that a filter left out. */
  selected: z.boolean(),
  /** Indexes into `files`: the source files that were loaded when it ran. Null where not known. */
  loaded: intSet.nullable(),
  /** The project's files that its process read, other than to load them. Absent where not known. */
  read: z.array(z.string()).optional(),
  /** Of the project's Go source, it uses only the packages in `loaded`: it neither builds nor reads another. */
  onlyImports: z.boolean().optional(),
  /** The runner loaded it, and rightly had no test of it to run, as where pytest deselects them all. */
  nothingToRun: z.boolean().optional(),
  /** Only the tests that a change can reach were run. */
  partial: z.boolean().optional(),
  /** It ran after another test file, with the same modules. */
  sharedProcess: z.boolean().optional(),
  /** For an owner file: its function exists, but an ignore comment or `sources` leaves it out. It is no orphan. */
  targetIgnored: z.boolean().optional(),
  /** Lines with a raw U+FFFD. */
  replacementChars: z.array(lineNumber),
  /** Those that stand above no single test, and so hold for the file. */
  waivers: z.array(waiverSchema),
  claims: z.array(claimSchema),
});
export type TestFileEvidence = z.infer<typeof testFileEvidenceSchema>;
