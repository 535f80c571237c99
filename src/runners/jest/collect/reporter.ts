// Runs in Jest's main process, and tells of test files that failed before or outside their tests.
import { logOnce } from "../../../collect/log-writer.ts";
import { LAUNCH_VARIABLE, readSettings } from "../../../collect/settings.ts";
import { testErrorOf } from "../../../collect/test-error.ts";
import type { TestFile } from "../internals.ts";
import { specOf } from "./projects.ts";

interface FileResult {
  testResults: unknown[];
  testExecError?: { message?: string; stack?: string | null };
}

/** Jest's words for a dead worker. The file that was cut short gets a fault of its own. */
const WORKER_DIED = /^(Jest worker (encountered|ran out)|A jest worker process|Call retries were exceeded)/;
/** Jest puts a page of general advice before the cause. */
const ADVICE = /^[\s\S]*?Jest encountered an unexpected token[\s\S]*?Details:\s*/;

export class Reporter {
  readonly #launch = process.env[LAUNCH_VARIABLE] as string;
  readonly #root = readSettings(this.#launch).root;

  onTestFileResult({ path, context }: TestFile, { testResults, testExecError }: FileResult): void {
    if (!testExecError || testResults.length > 0 || WORKER_DIED.test(testExecError.message ?? "")) return;
    const spec = specOf(this.#root, path, context.config);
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
