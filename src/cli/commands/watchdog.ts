import { randomBytes } from "node:crypto";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { EXIT } from "../../model/words.ts";
import { describeStop, type Ended, watch } from "../../system/watchdog.ts";
import { type LimitFlags, type RootFlags, rootOf, withLimits, withRoot } from "../flags.ts";

interface Flags extends RootFlags, LimitFlags {
  diagnostics?: string;
}

/** The child may itself exit 124, so the code alone does not say who ended it. */
function exitOf({ code, signal, stop, startError }: Ended, limits: LimitFlags): [code: number, whose: string] {
  if (stop) return [EXIT[stop], `the watchdog's own code: ${describeStop(stop, limits)}, so it ended the command`];
  if (startError) return [code ?? 127, `the watchdog's own code: ${startError}`];
  if (signal) return [128 + constants.signals[signal], `the child's own code: ${signal} ended it`];
  return [code ?? 1, "the child's own code"];
}

export function define(command: Command): void {
  withLimits(withRoot(command))
    .argument("<command...>", "the command and its arguments, after --")
    .option("--diagnostics <file>", "where to save the process tree and last output (default: a temporary file)")
    .passThroughOptions()
    .action(async ([program = "", ...args]: string[], flags: Flags) => {
      if (program === "") command.error("error: the command is empty. Give one after --.");
      const unnamed = join(tmpdir(), `proofline-watchdog-${randomBytes(6).toString("hex")}.txt`);
      const diagnosticsFile = resolve(flags.diagnostics ?? unnamed);
      let midLine = false;
      const { child, done } = watch(program, args, {
        cwd: rootOf(flags),
        cap: flags.cap,
        stall: flags.stall,
        stdin: "inherit",
        diagnosticsFile,
        onOutput(chunk, stream) {
          if (stream === "stderr") midLine = chunk.at(-1) !== 10;
          process[stream].write(chunk);
        },
      });
      // When our reader goes away (`| head`), the command must find its own pipe closed too.
      process.stdout.once("error", () => child.stdout?.destroy());
      const ended = await done;
      const [code, whose] = exitOf(ended, flags);
      if (midLine) console.error();
      if (ended.diagnostics) console.error(`${ended.diagnostics}\nproofline watchdog: diagnostics: ${diagnosticsFile}`);
      console.error(`proofline watchdog: exit ${code} is ${whose}`);
      process.exitCode = code;
    });
}
