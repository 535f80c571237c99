import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { onTestFinished, vi } from "vitest";
import { userEnvironment } from "./cli.ts";

export interface Served {
  link: string;
  /** Gives the exit code. */
  ended: Promise<number | null>;
  kill(): Promise<unknown>;
  printed(): string;
}

/** Starts a Node program with `--ui`, and waits for its link. All that it prints goes to the file `output`. */
export async function startWithPage(cwd: string, args: string[], output: string): Promise<Served> {
  const file = openSync(output, "w");
  const env = userEnvironment({ NODE_EXTRA_CA_CERTS: undefined });
  const child = spawn(process.execPath, [...args, "--ui"], { cwd, env, stdio: ["ignore", file, file] });
  closeSync(file);
  const ended = once(child, "exit").then(([code]) => code);
  onTestFinished(() => void child.kill());
  const printed = (): string => readFileSync(output, "utf8");
  function readLink(): string {
    const link = /http:\S+#\S+(?=\n)/.exec(printed())?.[0];
    if (!link) throw new Error(`There is no link in: ${printed()}`);
    return link;
  }
  const link = await vi.waitFor(readLink, { timeout: 60_000 });
  return { link, ended, printed, kill: () => (child.kill("SIGKILL") ? ended : Promise.resolve()) };
}
