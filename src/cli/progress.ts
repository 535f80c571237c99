import type { Progress } from "../collect/collect.ts";

const LOG_EVERY_MILLISECONDS = 10_000;

function describe({ runner, files, tests }: Progress): string {
  const counts = (["passed", "failed", "skipped"] as const).filter((each) => each === "passed" || tests[each] > 0);
  return `${runner}: ${files.ended}/${files.all} files, ${counts.map((each) => `${tests[each]} ${each}`).join(", ")}`;
}

export interface LiveLine<State> {
  show(progress: State): void;
  end(): void;
}

/** On a terminal, one line that rewrites itself. In a log, a line now and then. Both go to standard error. */
export function liveLine<State>(describe: (progress: State) => string): LiveLine<State> {
  const { stderr } = process;
  let loggedAt = Number.NEGATIVE_INFINITY;
  return {
    show(progress) {
      if (stderr.isTTY) {
        stderr.write(`\r\x1b[K${describe(progress).slice(0, Math.max(20, stderr.columns - 1))}`);
      } else if (performance.now() - loggedAt > LOG_EVERY_MILLISECONDS) {
        loggedAt = performance.now();
        stderr.write(`${describe(progress)}\n`);
      }
    },
    end() {
      if (stderr.isTTY) stderr.write("\r\x1b[K");
    },
  };
}

export function progressLine(): LiveLine<Progress> {
  return liveLine(describe);
}
