import { z } from "zod";
import { intSet, lineNumber } from "./primitives.ts";

export const functionEvidenceSchema = z.object({
  name: z.string(),
  line: lineNumber,
  /** Null where the input has no ranges and the source was not at hand. */
  endLine: lineNumber.nullable(),
  /** The first line that runs only on a call. Lines before it, such as `def f():`, are hit by loading. */
  bodyLine: lineNumber.optional(),
  /** Of its text without layout, so that it survives a move. */
  hash: z.string().optional(),
  canThrow: z.boolean().optional(),
  /** Its body ran, for a test or during loading. */
  executed: z.boolean(),
  /** Its body ran while some module was loading. */
  ranOnLoad: z.boolean().optional(),
});
export type FunctionEvidence = z.infer<typeof functionEvidenceSchema>;

export const branchEvidenceSchema = z.object({
  line: lineNumber,
  /** Tells apart the branches of one line: `column:arm` where the place is known. */
  key: z.string(),
  taken: z.boolean(),
});
export type BranchEvidence = z.infer<typeof branchEvidenceSchema>;

export const fileEvidenceSchema = z.object({
  path: z.string(),
  /** `hashText` of the version that ran. Null where that is not known. */
  hash: z.string().nullable(),
  /** Versions as inputs state them, by kind. Two that differ under one kind are different versions. */
  stamps: z.record(z.string(), z.string()).optional(),
  /** A tool measured it. False for the inventory and for never-loaded placeholders, whose lines count only until one does. */
  listed: z.boolean(),
  /** Coverable lines. */
  lines: intSet,
  /** Lines hit by anything. */
  covered: intSet,
  /** The covered lines that ran while a module was loading. */
  loaded: intSet,
  /** Functions parsed from the source follow the contract's naming, so they win over an input's own list. */
  functionsFrom: z.enum(["source", "input"]),
  functions: z.array(functionEvidenceSchema),
  branches: z.array(branchEvidenceSchema),
});
export type FileEvidence = z.infer<typeof fileEvidenceSchema>;
