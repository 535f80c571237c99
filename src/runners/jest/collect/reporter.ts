// Runs in Jest's main process, and tells of test files that failed before or outside their tests. In a plain run
// it tells of every test, as there is no probe to do that.

import { logOnce } from "../../../collect/log-writer.ts";
import type { LogRecord } from "../../../collect/records.ts";
import { LAUNCH_VARIABLE, readSettings } from "../../../collect/settings.ts";
import { testErrorOf } from "../../../collect/test-error.ts";
import type { TestFile } from "../internals.ts";
import { specOf } from "./projects.ts";

interface FileResult {
  testResults: { ancestorTitles: string[]; title: string; status: string }[];
  testExecError?: { message?: string; stack?: string | null };
}

/** Jest's words for a dead worker. The file that was cut short gets a fault of its own. */
const WORKER_DIED = /^(Jest worker (encountered|ran out)|A jest worker process|Call retries were exceeded)/;
/** Jest puts a page of general advice before the cause. */
const ADVICE = /^[\s\S]*?Jest encountered an unexpected token[\s\S]*?Details:\s*/;

export class Reporter {
  readonly #launch = process.env[LAUNCH_VARIABLE] as string;
  readonly #settings = readSettings(this.#launch);
  readonly #root = this.#settings.root;

  onTestFileResult({ path, context }: TestFile, { testResults, testExecError }: FileResult): void {
    const spec = specOf(this.#root, path, context.config);
    const isPlain = this.#settings.rerun === "plain";
    const results = testResults.map(({ ancestorTitles, title, status }, at): LogRecord => {
      const outcome = status === "passed" || status === "failed" ? status : "skipped";
      return { type: "result", spec, id: String(at), name: [...ancestorTitles, title].join(" > "), outcome };
    });
    if (isPlain) logOnce(this.#launch, ...results);
    if (!testExecError || (!isPlain && (results.length > 0 || WORKER_DIED.test(testExecError.message ?? "")))) return;
    const { message: told, stack } = testExecError;
    const cause = told?.replace(ADVICE, "") || stack?.replace(/\n\s+at .*/g, "");
    const { message, at } = testErrorOf(this.#root, { message: cause, stack });
    const line = at?.file === spec.file ? at.line : undefined;
    logOnce(this.#launch, {
      type: "fault",
      kind: "test-file",
      spec,
      line,
      message: `It could not be loaded: ${message}`,
    });
  }
}
