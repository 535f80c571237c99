import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { AGENTS, type AgentName } from "../../agents/setup/agents.ts";
import { setUpAgents } from "../../agents/setup/set-up.ts";
import { runnersIn } from "../../collect/detect/signs.ts";
import { hasConfig, loadConfig } from "../../config/load.ts";
import { CONFIG_FILE } from "../../model/config.ts";
import { DEFAULT_RULES } from "../../model/default-rules.ts";
import { plain } from "../../render/terminal-text.ts";
import { JAVASCRIPT_RUNNERS } from "../../runners/index.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { tryGit } from "../../system/git.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { addOwnerPatterns } from "../owner-pattern.ts";

type Flags = RootFlags & Partial<Record<AgentName, boolean>>;

function writeConfig(root: string): string {
  if (hasConfig(root)) return `Kept ${CONFIG_FILE}: it exists already.`;
  const config = {
    $schema: "./node_modules/proofline/dist/config.schema.json",
    sources: { exclude: [] },
    ...DEFAULT_RULES,
  };
  atomicWrite(join(root, CONFIG_FILE), `${JSON.stringify(config, null, 2)}\n`);
  return `Wrote ${CONFIG_FILE}. \`proofline explain config\` lists its settings.`;
}

function ignoreReports(root: string): string[] {
  const inRepository = tryGit(root, ["rev-parse", "--git-dir"]) !== undefined;
  if (!inRepository || tryGit(root, ["check-ignore", "reports/proofline/report.json"])) return [];
  const path = join(root, ".gitignore");
  const before = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  const gap = before.length === 0 || before.at(-1) === 10 ? "" : newline;
  atomicWrite(path, Buffer.concat([before, Buffer.from(`${gap}reports/proofline/${newline}`)]));
  return ["Added reports/proofline/ to .gitignore."];
}

export function define(command: Command): void {
  const names = Object.keys(AGENTS) as AgentName[];
  withRoot(command);
  for (const name of names)
    command.option(`--${name}`, `also set up the hooks, the MCP server and AGENTS.md for ${AGENTS[name].title}`);
  command.action(async (flags: Flags) => {
    const root = rootOf(flags);
    const setups = await Promise.all(
      runnersIn(JAVASCRIPT_RUNNERS, root, loadConfig(root)).map((runner) => runner.setup()),
    );
    const say = (lines: string[]): void => {
      for (const line of lines) console.log(plain(line));
    };
    say([writeConfig(root), ...ignoreReports(root)]);
    for (const { init } of setups) say(init?.(root) ?? []);
    if (!setups.some(({ init }) => init)) say(["Found no runner with a setting that restores mocks."]);
    say(await addOwnerPatterns(root, loadConfig(root)));
    say(
      setUpAgents(
        root,
        names.filter((name) => flags[name]),
      ),
    );
    say(["Next: `proofline run`, or `proofline new FILE FUNCTION` to start an owner file."]);
  });
}
