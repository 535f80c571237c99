import type { Runner, Scripted } from "../../runners/runner.ts";
import { commandsOfScript } from "../shell-words.ts";

/** The runners that the script `name` starts, by itself or through other scripts. */
export function scriptedIn(
  runners: readonly Runner[],
  scripts: Record<string, unknown> | undefined,
  name: string,
): (Scripted & { runner: Runner })[] {
  return commandsOfScript(Object(scripts), name)
    .filter(({ words }) => words[0] !== "echo")
    .flatMap((command) =>
      runners
        .flatMap((runner) => {
          const scripted = runner.readScript(command);
          return scripted ? { ...scripted, runner } : [];
        })
        .slice(0, 1),
    );
}
