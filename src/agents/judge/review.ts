import { existsSync, rmSync } from "node:fs";
import { join, normalize } from "node:path";
import type { Judge } from "../../model/judge-config.ts";
import type { Stop } from "../../model/words.ts";
import { withoutGitLocation } from "../../system/git.ts";
import { quoted } from "../../system/shell/quote.ts";
import { makeTemporaryFolder } from "../../system/temporary.ts";
import { describeStop, watch } from "../../system/watchdog.ts";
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

/** The reviewer runs in another folder, so a script of the project that the command starts with gets its full path. */
function withFullPath(command: string, { root, artifacts }: Request): string {
  const script = /^((?:\S+ +){0,3}?)((?:[\w.-]+\/)*[\w.-]+\.(?:[cm]?[jt]s|sh|py|rb|pl|lua)|^[\w.-]+\/[\w./-]+)(?= |$)/;
  return command.replace(script, (whole, before: string, path: string) => {
    if (artifacts.has(normalize(path)) || !existsSync(join(root, path))) return whole;
    return before + quoted(join(root, path));
  });
}

/** Without the variables that say where the project is. */
function blindEnvironment(root: string, folder: string): NodeJS.ProcessEnv {
  const kept = Object.entries(withoutGitLocation(process.env)).filter(
    ([name, value]) =>
      !/^(npm_|OLDPWD$|INIT_CWD$|CLAUDE_PROJECT_DIR$)/.test(name) && (value !== root || name === "HOME"),
  );
  return { ...Object.fromEntries(kept), PWD: folder };
}

/** Asks one reviewer, in a new folder that holds the artifacts and nothing else. */
export async function review(reviewer: string, request: Request): Promise<Review> {
  const { root, judge, rubric, artifacts, diagnosticsFile } = request;
  const folder = makeTemporaryFolder("review");
  const input = promptFor(rubric, [...artifacts.keys()], judge.mark !== undefined);
  let stdout: Buffer = Buffer.alloc(0);
  try {
    writeArtifacts(folder, artifacts);
    const { code, signal, stop, lastOutput } = await watch(withFullPath(reviewer, request), [], {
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
    }).done;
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
