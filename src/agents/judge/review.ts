import { rmSync } from "node:fs";
import type { Judge } from "../../model/judge-config.ts";
import type { Stop } from "../../model/words.ts";
import { makeTemporaryFolder } from "../../system/temporary.ts";
import { describeStop, watch } from "../../system/watchdog.ts";
import { blindEnvironment, withFullPath } from "../elsewhere.ts";
import { type Answer, promptFor, readAnswer } from "./answer.ts";
import { type Artifacts, writeArtifacts } from "./artifacts.ts";

export interface Review extends Answer {
  output: string;
  stop: Stop | null;
}

export interface Request {
  root: string;
  judge: Judge;
  rubric: string;
  artifacts: Artifacts;
  diagnosticsFile: string;
}

const KEPT_BYTES = 1 << 20;
const SHOWN_CHARACTERS = 20_000;

/** Asks one reviewer, in a new folder that holds the artifacts and nothing else. */
export async function review(reviewer: string, request: Request): Promise<Review> {
  const { root, judge, rubric, artifacts, diagnosticsFile } = request;
  const folder = makeTemporaryFolder("review");
  const input = promptFor(rubric, [...artifacts.keys()], judge.mark !== undefined);
  let stdout: Buffer = Buffer.alloc(0);
  try {
    writeArtifacts(folder, artifacts);
    const { code, signal, stop, lastOutput } = await watch(
      withFullPath(reviewer, root, (path) => artifacts.has(path)),
      [],
      {
        shell: true,
        cwd: folder,
        env: blindEnvironment(root, folder),
        input,
        cap: judge.cap,
        stall: judge.stall,
        diagnosticsFile,
        onOutput(chunk, stream) {
          if (stream === "stdout") stdout = Buffer.concat([stdout, chunk]).subarray(-KEPT_BYTES);
        },
      },
    ).done;
    // Some tools echo their prompt, and a rubric may hold an example answer.
    const said = stdout.toString().replace(input.trim(), "");
    const answer = readAnswer(said, judge.mark);
    const output = (said.trim() || lastOutput).slice(-SHOWN_CHARACTERS);
    // A script may exit 1 to say FAIL. But a pass from a reviewer that did not finish well is no pass.
    if (!stop && (code === 0 || answer.verdict === "FAIL")) return { ...answer, output, stop };
    const reason = stop ? `it was stopped: ${describeStop(stop, judge)}` : `it ended with ${signal ?? `exit ${code}`}`;
    return { verdict: "INCONCLUSIVE", reason, scores: [], output, stop };
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
