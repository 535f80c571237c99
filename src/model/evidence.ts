import { z } from "zod";
import { rulesSchema } from "./config.ts";
import { fileEvidenceSchema } from "./file-evidence.ts";
import { mutationSchema } from "./mutation.ts";
import { lineNumber, shardSchema } from "./primitives.ts";
import { leftSuiteSchema } from "./suites.ts";
import { scopeSchema, testEvidenceSchema, testFileEvidenceSchema } from "./test-evidence.ts";
import { verificationSchema } from "./verification.ts";
import { STOPS } from "./words.ts";

/** Something that went wrong outside any one test. */
export const faultSchema = z.object({
  /**
   * `test-file`: it could not be loaded, or its process died. `source`: it could not be parsed, or its versions differ.
   * `input`: a coverage file is unreadable, or a path in it ambiguous. `run`: the runner did not finish.
   * Those four mean missing data. `error` is a known failure: a hook threw, or a rejection went unhandled.
   */
  kind: z.enum(["test-file", "source", "input", "run", "error"]),
  file: z.string(),
  line: lineNumber.optional(),
  /** The cause and the next step. */
  message: z.string(),
});
export type Fault = z.infer<typeof faultSchema>;

/** What happened, with no conclusions. Indexes in it point into its own lists. */
export const factsSchema = z.object({
  files: z.array(fileEvidenceSchema),
  testFiles: z.array(testFileEvidenceSchema),
  tests: z.array(testEvidenceSchema),
  scopes: z.array(scopeSchema),
  faults: z.array(faultSchema),
  /** Limits of the data that a reader should know, which change no verdict: "c8 gives no per-test facts". */
  notes: z.array(z.string()),
  mutation: mutationSchema.optional(),
  verification: verificationSchema.optional(),
});
export type Facts = z.infer<typeof factsSchema>;

/** The arguments of a run that picked some of its suite's tests. */
const filterSchema = z.object({
  args: z.array(z.string()),
  /** The test files that it passed over. Absent where it picked by something else, such as names or projects. */
  leftOut: z.array(z.string()).optional(),
});
export type Filter = z.infer<typeof filterSchema>;

/** One run of a suite or shard, or one set of coverage files. */
export const partSchema = factsSchema.extend({
  /** A digest of the rest, so that sending a part twice changes nothing. */
  id: z.string(),
  /** For each suite and shard, only the parts of the highest run's highest attempt count. */
  suite: z.string(),
  shard: shardSchema.nullable(),
  /** The number of the CI run. Parts with none are one run, the lowest. */
  run: z.int().min(1).optional(),
  attempt: z.int().min(1),
  /** The suites that the commit is incomplete without. */
  expects: z.array(z.string()).optional(),
  /** Of the collector that ran the tests, and so of the facts on each. Absent for 1, and for coverage files. */
  revision: z.int().min(1).optional(),
  /** The runners or formats that it came from. */
  tools: z.array(z.string()),
  /**
   * `run`: a whole suite or shard was run, so finding no test is no result. `changed`: `--changed` chose the tests, so
   * none may be right. `input`: read from coverage files, which need name no test.
   */
  origin: z.enum(["run", "changed", "input"]),
  /** Null for a run that nothing filtered. Absent where that is not known. */
  filter: filterSchema.nullish(),
  /** The project's suites that it did not run. */
  leftSuites: z.array(leftSuiteSchema).optional(),
  /** Why the run was ended from outside. */
  stop: z.enum(STOPS).optional(),
  /** The commit that was checked out, where known. */
  commit: z.string().optional(),
  /** A stamp of each file that differed from that commit as the run began. Null for one that was gone. */
  uncommitted: z.record(z.string(), z.string().nullable()).optional(),
  /** Null where no project was at hand. */
  rules: rulesSchema.nullable(),
});
export type Part = z.infer<typeof partSchema>;

export const evidenceSchema = z.object({
  format: z.literal("proofline-evidence"),
  formatVersion: z.literal(1),
  /** Sorted by id. */
  parts: z.array(partSchema),
  /** The text of source and test files, by their hash. Empty when the source is left out. */
  sources: z.record(z.string(), z.string()),
});
export type Evidence = z.infer<typeof evidenceSchema>;
