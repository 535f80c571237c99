import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import spawn from "cross-spawn";
import { nodePath } from "../../system/node-path.ts";
import type { ShellCommand } from "../../system/shell/commands.ts";
import { makeTemporaryFolder } from "../../system/temporary.ts";

const PRINTER = 'require("node:fs").writeFileSync(__dirname + "/env.json", JSON.stringify(process.env));';
const MOST_MILLISECONDS = 60_000;

/** Runs a wrapper such as `dotenv -e .env.test --` around a script of ours, and gives what it set, or why it failed. */
export function askWrapper({ words: [program = "", ...args], cwd, env }: ShellCommand): NodeJS.ProcessEnv | string {
  const folder = makeTemporaryFolder("script");
  try {
    const printer = join(folder, "print.cjs");
    writeFileSync(printer, PRINTER);
    const options = { cwd, env, encoding: "utf8", timeout: MOST_MILLISECONDS } as const;
    const { error, stderr, status } = spawn.sync(program, [...args, nodePath(program), printer], options);
    const answer = join(folder, "env.json");
    if (existsSync(answer)) return JSON.parse(readFileSync(answer, "utf8"));
    return error?.message ?? (stderr.trim().split("\n").at(-1) || `exit code ${status}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
