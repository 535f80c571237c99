import type { Judgment } from "../model/judgments.ts";
import type { ReadJudgments } from "../model/judgments-file.ts";
import type { Opinion } from "../model/opinion.ts";
import type { ServiceLinks } from "./chunks.ts";

export interface DashboardOptions {
  /** False leaves out the source, and with it assertion values and mutant diffs. */
  source: boolean;
  /** The project's name. */
  title?: string;
  /** Tells the project from others of that name. A browser keeps marks under it, or else under the title. */
  projectKey?: string;
  commit?: string;
  branch?: string;
  /** The number of the commit's pull request. Its page opens on the change, or says how to get one. */
  pullRequest?: number;
  /** The runners or formats that the evidence came from. */
  tools?: string[];
  /** When the page was written, so that an old one does not pass for today's. */
  writtenAt?: Date;
  judgments?: Judgment[];
  /** The rest of the project's file of marks, where it has one. */
  judgmentsFile?: Omit<ReadJudgments, "judgments">;
  opinions?: Opinion[];
  service?: ServiceLinks;
}
