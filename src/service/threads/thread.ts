// The entry point of a working thread.
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../model/errors.ts";
import type { Settings } from "../settings.ts";
import { inlineWork } from "./jobs.ts";
import type { Answer, Question } from "./threads.ts";

const work = inlineWork(workerData as Settings);

async function answerTo({ name, input }: Question): Promise<Answer> {
  try {
    return { output: await work.run("light", name, input as never) };
  } catch (error) {
    const { stack, code, status } = error as { stack?: string; code?: string; status?: number };
    return { error: { message: messageOf(error), stack, code, status } };
  }
}

parentPort?.on("message", async (question: Question) => parentPort?.postMessage(await answerTo(question)));
