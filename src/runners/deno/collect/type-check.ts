// Deno remembers a clean type check by the whole module graph, and our preload is new in it each run. So the check is
// made apart, with the project's own flags, while the modules are being instrumented.
import { spawn } from "node:child_process";

/** Past this, the run itself does the check, where the watchdog's limits hold. */
const MOST_MILLISECONDS = 60_000;

/** False also where it could not be told. The run then checks again, and tells of any error in Deno's words. */
export function typesAreRight(deno: string, cwd: string, env: NodeJS.ProcessEnv, args: string[]): Promise<boolean> {
  const options = { cwd, env, timeout: MOST_MILLISECONDS, stdio: "ignore" } as const;
  return new Promise((resolve) => {
    spawn(deno, ["test", "--no-run", ...args], options)
      .on("exit", (code) => resolve(code === 0))
      .on("error", () => resolve(false));
  });
}
