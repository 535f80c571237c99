// The entry point of a compute process. Its first message is the settings, and each later one a question.
import { setFlagsFromString } from "node:v8";
import { messageOf } from "../model/errors.ts";
import type { Answer, Question, Result } from "./compute/process.ts";
import { createDispatcher } from "./compute-functions.ts";
import type { Settings } from "./settings.ts";
import { attachStore } from "./store/store.ts";

// Left alone, V8 lets a heap grow to four times what is alive in it, caches included, before it collects again.
setFlagsFromString("--heap-growing-percent=100");

let dispatch: ReturnType<typeof createDispatcher> | undefined;

async function resultOf(message: Settings | Question): Promise<Result> {
  try {
    if (dispatch) return { output: await dispatch(message as Question) };
    dispatch = createDispatcher(await attachStore(message as Settings));
    return { output: null };
  } catch (error) {
    const { stack, code, status } = error as { stack?: string; code?: string; status?: number };
    return { error: { message: messageOf(error), stack, code, status } };
  }
}

process.on("message", async (message: Settings | Question) => {
  const result = await resultOf(message);
  const { user, system } = process.cpuUsage();
  const usage = { cpuSeconds: (user + system) / 1e6, residentBytes: process.memoryUsage.rss() };
  process.send?.({ ...result, usage } satisfies Answer);
});
process.on("disconnect", () => process.exit());
// Ctrl-C and systemd signal the whole group, and the service still has requests to finish.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
