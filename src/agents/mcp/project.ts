import type { Answer } from "../../analyse/queries/who.ts";
import type { Evidence } from "../../model/evidence.ts";
import type { Report } from "../../model/report.ts";
import type { Work } from "../../model/work.ts";

/** The project that a server is for. The command line knows the report's folder, so it gives the readers. */
export interface Project {
  root: string;
  out: string;
  /** For a command of ours that is started in the root. */
  flags: string[];
  /** A typed path, as the report spells it. */
  locate(typed: string): string;
  /** `src/cart.ts:42` as a file, and the line or function in it. */
  splitPlace(place: string): { file: string; within?: string };
  /** Undefined where there is no report. */
  readEvidence(): Evidence | undefined;
  readWork(): Work;
  readWho(file: string, within?: string): Answer;
  /** Undefined where the subject is neither absent, nor a finding's code, nor a topic. */
  explainWord(subject: string | undefined): string | undefined;
  explainTest(subject: string, name: string | undefined, shown: (report: Report) => Report): string;
}
