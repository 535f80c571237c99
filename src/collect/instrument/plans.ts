// A plan says what a module's probes and sites mean. Logs hold only their numbers.
import { join } from "node:path";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { hashText } from "../../model/hash.ts";
import type { Callee, Check, Claim, Waiver } from "../../model/test-evidence.ts";

/** `[index into files, line or 0, function or -1, branch or -1]` */
export type PointPlan = [file: number, line: number, fn: number, branch: number];

export interface ProductPlan {
  kind: "product";
  /** One source file, or for a built module all that went into it. */
  files: FileEvidence[];
  /** For each probe, the points of the source that it stands for. */
  points: PointPlan[][];
  /** Under `--trace`, the functions that report their calls. */
  callees?: Callee[];
  /** Sources that the module holds and whose probes could not be placed, each with the cause and the next step. */
  unmeasured?: { path: string; message: string }[];
}

export interface TestSite {
  line: number;
  endLine: number;
  /** Its titles from the outermost `describe` in, as far as they are literal. */
  titles: (string | null)[];
  /** `checks`: it has a type assertion. `names`: it only mentions a type of the product. */
  types?: "checks" | "names";
  /** The assertions in its body that it ought to reach. */
  expects: number[];
  /** By its text, these assertions are all that it has, and they examine only what it made itself. */
  ownValues?: { assertions: number[]; copies: string[] };
  waivers: Waiver[];
  claims: Claim[];
}

export interface TestPlan {
  kind: "test";
  path: string;
  assertions: Pick<Check, "line" | "text" | "compares" | "weak">[];
  /** The source files that it imports. */
  imports: string[];
  /** The project's other code that it imports, where that has no source map. */
  unmapped: string[];
  tests: TestSite[];
}

export type Plan = ProductPlan | TestPlan;

/** Names one version of one module. */
export const keyOf = (path: string, text: string): string => hashText(`${path}\0${text}`).slice(0, 14);

export const planPath = (modules: string, key: string): string => join(modules, `${key}.json`);
