// Runs in the process that starts the test files.

import { relative, sep } from "node:path";
import { logOnce } from "../../../collect/log-writer.ts";
import { LAUNCH_VARIABLE } from "../../../collect/settings.ts";
import { relativePath } from "../../../system/paths.ts";
import type { Failure } from "../internals.ts";
import { readOptions } from "./options.ts";

interface TestEvent {
  type: string;
  data: { name: string; file?: string; details?: { error?: Failure } };
}

// biome-ignore lint/correctness/useYield: Node wants a generator, and this reporter prints nothing.
export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const launch = process.env[LAUNCH_VARIABLE] as string;
  const options = readOptions(launch);
  for await (const { type, data } of events) {
    const error = type === "test:fail" ? data.details?.error : undefined;
    // Before Node 24, --test-timeout is for a whole file, whose process is killed.
    if (error?.failureType !== "testTimeoutFailure" || !data.file?.endsWith(sep + relative(process.cwd(), data.name)))
      continue;
    const spec = { file: relativePath(options.root, data.file) };
    logOnce(launch, { type: "fault", kind: "error", spec, message: `The file failed: ${error.message}.` });
  }
}
