// Runs in the process that starts the test files. It has time to spare, and instruments them ahead of their turn.
import { readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { logOnce } from "../log-writer.ts";
import { LAUNCH_VARIABLE } from "../settings.ts";
import { instrumentFor, type Options, readFiles, readOptions } from "./options.ts";
import type { Failure } from "./shapes.ts";

interface TestEvent {
  type: string;
  data: { name: string; file?: string; details?: { error?: Failure } };
}

async function instrumentAhead(launch: string, options: Options): Promise<void> {
  const instrument = instrumentFor(launch, options);
  // The first file is already on its way.
  for (const path of readFiles(launch).selected.slice(1)) {
    await setImmediate();
    const file = join(options.root, path);
    instrument(file, readFileSync(file, "utf8"));
  }
}

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const launch = process.env[LAUNCH_VARIABLE] as string;
  const options = readOptions(launch);
  // A file's own process meets the same error, and tells of it.
  instrumentAhead(launch, options).catch(() => {});
  for await (const { type, data } of events) {
    const error = type === "test:fail" ? data.details?.error : undefined;
    // Before Node 24, --test-timeout is for a whole file, whose process is killed.
    if (error?.failureType !== "testTimeoutFailure" || !data.file?.endsWith(sep + relative(process.cwd(), data.name)))
      continue;
    const spec = { file: relative(options.root, data.file).replaceAll(sep, "/") };
    logOnce(launch, { type: "fault", kind: "error", spec, message: `The file failed: ${error.message}.` });
  }
}
