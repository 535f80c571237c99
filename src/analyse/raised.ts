import type { Finding } from "../model/report.ts";
import type { Test } from "./context.ts";

/** A finding as its own file raises it, before config, waivers and the baseline have their say. */
export interface Raised extends Pick<Finding, "file" | "line" | "message"> {
  /** In place of its rule's. */
  level?: Finding["level"];
  test?: Test;
  /** The test's name. A test that was removed has one too. */
  name?: string;
  /** Tells apart the findings of one code and file that are on no test. It holds no line number. */
  subject?: string;
}

/** The `file` of a finding that is about the whole run. */
export const WHOLE_RUN = ".";

export function onTest(test: Test, message: string, level?: Finding["level"]): Raised {
  const { file, line, name } = test.evidence;
  return { level, file, line, name, test, message };
}

/** One test as each of the runner's projects ran it. */
export function sameTest({ evidence: { file, name, repeat } }: Test): string {
  return `${file}\0${name}\0${repeat}`;
}
