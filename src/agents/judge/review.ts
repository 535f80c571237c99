import { rmSync } from "node:fs";
import type { Judge } from "../../model/judge-config.ts";
import type { Opinion, Round } from "../../model/opinion.ts";
import type { Stop } from "../../model/words.ts";
import { makeTemporaryFolder } from "../../system/temporary.ts";
import { describeStop, watch } from "../../system/watchdog.ts";
import { blindEnvironment, withFullPath } from "../elsewhere.ts";
import type { Run, withRun } from "../engine/run.ts";
import { type Answer, type Bar, promptFor, readAnswer } from "./answer.ts";
import { type Artifacts, writeArtifacts } from "./artifacts.ts";

export interface Session {
  root: string;
  out: string;
  name: string;
  judge: Judge;
  /** The folder of the project's own prompts. */
  prompts?: string;
  /** Opens the critics' run in the place of the engine's own function, so that a person can attend it. */
  withRun?: typeof withRun;
  /** Told of each step as it happens. */
  say(line: string): void;
}

export interface Review extends Answer, Pick<Round, "browser"> {
  output: string;
  stop: Stop | null;
}

export interface Request {
  root: string;
  judge: Judge;
  round: number;
  rubric: string;
  bar: Bar;
  artifacts: Artifacts;
  diagnosticsFile: string;
}

/** Who reviews. Critics work in a run of the engine, which gives all but `ask`. */
export interface Panel {
  /** `turn` is 0 for the first reviewer of a round, and counts its fallbacks. */
  ask(reviewer: string, request: Request, turn: number): Promise<Review>;
  /** Aborted when a person or a signal has stopped the run. */
  signal?: AbortSignal;
  show?(opinion: Opinion): void;
  decide?: Run["decide"];
}

export interface Reply {
  prompt: string;
  text: string;
  /** Shown where there is no text. */
  lastOutput?: string;
  /** Why it did not end well. */
  failure?: string;
  stop: Stop | null;
}

const KEPT_BYTES = 1 << 20;
const SHOWN_CHARACTERS = 20_000;

export function readReply({ prompt, text, lastOutput = "", failure, stop }: Reply, bar: Bar): Review {
  // Some tools echo their prompt, and a rubric may hold an example answer.
  const said = text.replace(prompt.trim(), "");
  const answer = readAnswer(said, bar.mark, bar.criteria);
  const output = (said.trim() || lastOutput).slice(-SHOWN_CHARACTERS);
  // A script may exit 1 to say FAIL. But a pass from a reviewer that did not finish well is no pass.
  if (failure === undefined || (!stop && answer.verdict === "FAIL")) return { ...answer, output, stop };
  return { verdict: "INCONCLUSIVE", reason: failure, scores: [], output, stop };
}

/** Asks one reviewer, in a new folder that holds the artifacts and nothing else. */
export async function review(reviewer: string, request: Request): Promise<Review> {
  const { root, judge, rubric, bar, artifacts, diagnosticsFile } = request;
  const folder = makeTemporaryFolder("review");
  const input = promptFor(rubric, [...artifacts.keys()], bar);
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
    const ending = code === 0 ? undefined : `it ended with ${signal ?? `exit ${code}`}`;
    const failure = stop ? `it was stopped: ${describeStop(stop, judge)}` : ending;
    return readReply({ prompt: input, text: stdout.toString(), lastOutput, failure, stop }, bar);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
