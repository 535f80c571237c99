// Runs a command of ours as a child, so that no test can write to the protocol's stream, and a cancel ends it whole.
import { StringDecoder } from "node:string_decoder";
import { UsageError } from "../../model/errors.ts";
import { EXIT } from "../../model/words.ts";
import { plain } from "../../render/terminal-text.ts";
import { RUNNERS } from "../../runners/index.ts";
import { isDeno } from "../../system/node-path.ts";
import { distPath } from "../../system/package-files.ts";
import { watch } from "../../system/watchdog.ts";
import type { Call } from "./tool.ts";

const START = isDeno ? ["run", "-A", distPath("cli/main.js")] : [distPath("cli/bin.cjs")];
const LONGEST_LINE = 4000;
const FAULT = "proofline: ";
/** Tests print on the same stream, and a hidden one's words must not pass. So these match only counts. */
const PROGRESS = new RegExp(
  `^(${[
    `(${RUNNERS.map(({ name }) => name).join("|")}): \\d+/\\d+ files(, \\d+ (passed|failed|skipped))+`,
    "Mutants: \\d+ of \\d+ tested(, about \\d+ (s|min) left)?",
    "Running (every test file|\\d+ test files?|the new tests)",
  ].join("|")})`,
);

/** Gives what `--json` printed. The runner's own output is dropped. */
export async function runCommand(args: string[], { project, signal, tell }: Call): Promise<unknown> {
  const [command = "", ...rest] = args;
  tell(`Starting ${command}`);
  const printed: Buffer[] = [];
  const decoder = new StringDecoder();
  let unfinished = "";
  const ended = await watch(process.execPath, [...START, command, "--json", ...project.flags, ...rest], {
    cwd: project.root,
    env: { ...process.env, PROOFLINE_DEBUG: undefined },
    signal,
    onOutput(chunk, stream) {
      if (stream === "stdout") return void printed.push(chunk);
      const lines = (unfinished + decoder.write(chunk)).split("\n");
      unfinished = (lines.pop() as string).slice(0, LONGEST_LINE);
      for (const [step] of lines.map((line) => PROGRESS.exec(line) ?? [])) if (step) tell(step);
    },
  }).done;

  const summary = /^(\{.*\})\nVERDICT: \w+$/m.exec(Buffer.concat(printed).toString())?.[1];
  if (summary) return JSON.parse(summary);
  const at = ended.lastOutput.lastIndexOf(FAULT);
  // With these codes and no verdict, the last words are the command's own.
  if (at >= 0 && (ended.code === EXIT.usage || ended.code === EXIT.INCONCLUSIVE))
    throw new UsageError(ended.lastOutput.slice(at + FAULT.length).trim());
  const how = ended.startError ?? (ended.signal ? `was ended by ${ended.signal}` : `exited with ${ended.code}`);
  throw new Error(`proofline ${command} gave no verdict: it ${plain(how)}. Run it in a terminal to see why.`);
}
