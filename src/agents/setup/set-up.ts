// What `init` writes for coding agents: the hooks, the MCP server and a section of AGENTS.md.
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { readLock } from "../../guard/lock/lock-file.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { distinct } from "../../model/lists.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { tryGit } from "../../system/git.ts";
import { decodeText } from "../../system/text.ts";
import { CODEX_CONFIG } from "../hooks/dialects/codex.ts";
import { AGENTS, type AgentName, LAUNCHER, readScripts } from "./agents.ts";
import { setDenyRules } from "./deny-rules.ts";
import { addHooks } from "./hook-entries.ts";
import { withParagraph, withSection } from "./instructions.ts";
import { type JsonFile, parseJsonFile } from "./json-file.ts";
import { projectFiles } from "./removed-hooks.ts";

const INSTRUCTIONS = "AGENTS.md";

/** Codex may be started in any folder of the project, from where only npx finds the package, or else the PATH. */
function codexServer(root: string): string {
  const hasPackages = existsSync(join(root, "package.json"));
  const start = hasPackages
    ? 'command = "npx"\nargs = ["--offline", "--no", "--", "proofline", "mcp"]'
    : 'command = "proofline"\nargs = ["mcp"]';
  return `[mcp_servers.proofline]\n${start}\ntool_timeout_sec = 1800`;
}

/** The new content of files, held back until all of them could be read. */
interface Draft {
  files: Map<string, Buffer>;
  read(path: string): Buffer | undefined;
  editJson(path: string, comments: boolean, change: (file: JsonFile) => void): void;
  editText(path: string, change: (text: string) => string): void;
}

function readIfThere(root: string, path: string): Buffer | undefined {
  try {
    return existsSync(join(root, path)) ? readFileSync(join(root, path)) : undefined;
  } catch (error) {
    throw new UsageError(`${path} cannot be read (${messageOf(error)}). Fix that, then try again.`);
  }
}

function openDraft(root: string): Draft {
  const files = new Map<string, Buffer>();
  const read = (path: string): Buffer | undefined => files.get(path) ?? readIfThere(root, path);
  return {
    files,
    read,
    editJson(path, comments, change) {
      const text = decodeText(read(path) ?? Buffer.alloc(0));
      const file = parseJsonFile(path, text, comments);
      change(file);
      if (file.text() !== text) files.set(path, Buffer.from(file.text()));
    },
    editText(path, change) {
      // We add only ASCII, so a byte for a character keeps whatever encoding the user's text has.
      const text = read(path)?.toString("latin1") ?? "";
      if (text.includes("\0"))
        throw new UsageError(`${path} was left as it is: it is not UTF-8. Save it as that, then try again.`);
      const changed = change(text);
      if (changed !== text) files.set(path, Buffer.from(changed, "latin1"));
    },
  };
}

function isLinked(root: string, path: string, target: string): boolean {
  const isLink = lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink === true && resolve(root, readlinkSync(join(root, path))) === resolve(root, target);
}

/** What an agent needs beside its hooks and a list of MCP servers in JSON. Gives what is left to the user. */
const MORE: Partial<Record<AgentName, (draft: Draft, root: string) => string[]>> = {
  claude(draft, root) {
    draft.editJson(AGENTS.claude.file, false, (file) => setDenyRules(file, readLock(root)));
    if (isLinked(root, "CLAUDE.md", INSTRUCTIONS) || isLinked(root, INSTRUCTIONS, "CLAUDE.md")) return [];
    draft.editText("CLAUDE.md", (text) => (/@(\.\/)?AGENTS\.md/.test(text) ? text : withParagraph(text, "@AGENTS.md")));
    return [];
  },
  codex(draft, root) {
    const config = draft.read(CODEX_CONFIG)?.toString() ?? "";
    if (/^[^#\n]*(mcp_servers\.|^\s*|[{,]\s*)["']?proofline["']?\s*[\].=]/m.test(config)) return [];
    // TOML lets nothing be added to a table that is written inline.
    if (/^\s*mcp_servers\s*=/m.test(config)) return [`Add \`proofline mcp\` to mcp_servers in ${CODEX_CONFIG}.`];
    draft.editText(CODEX_CONFIG, (text) => withParagraph(text, codexServer(root)));
    return [];
  },
  gemini(draft) {
    draft.editJson(AGENTS.gemini.file, true, (file) => {
      const names = [file.get("context", "fileName") ?? "GEMINI.md"].flat();
      if (!names.includes(INSTRUCTIONS)) file.set(["context", "fileName"], [...names, INSTRUCTIONS]);
    });
    return [];
  },
};

function addAgent(draft: Draft, root: string, name: AgentName, prefix: string | undefined): string[] {
  const settings = AGENTS[name];
  draft.editJson(settings.file, settings.comments, (file) => addHooks(file, settings, prefix));
  const mcp = settings.mcp?.(LAUNCHER);
  const path = ["mcpServers", "proofline"];
  if (mcp) draft.editJson(mcp.file, settings.comments, (file) => file.set(path, file.get(...path) ?? mcp.server));
  const todo = MORE[name]?.(draft, root) ?? [];
  const off = settings.switchedOff?.(projectFiles((each) => draft.read(each)?.toString()));
  if (off) todo.push(`${settings.title} will run no hook until you remove ${off}.`);
  if (name === "copilot" && prefix)
    todo.push("Copilot reads hooks only at the top of a repository: run init there too.");
  if (settings.next && draft.files.has(settings.file)) todo.push(settings.next);
  return todo;
}

/** Gives the lines to tell the user. A second call changes nothing, and a file that cannot be read stops all of it. */
export function setUpAgents(root: string, names: readonly AgentName[]): string[] {
  if (names.length === 0) return [];
  const draft = openDraft(root);
  const prefix = tryGit(root, ["rev-parse", "--show-prefix"]);
  for (const [path, text] of readScripts())
    if (draft.read(path)?.toString().replaceAll("\r\n", "\n") !== text) draft.files.set(path, Buffer.from(text));
  const todo = names.flatMap((name) => addAgent(draft, root, name, prefix));
  draft.editText(INSTRUCTIONS, withSection);
  for (const [path, content] of draft.files) atomicWrite(join(root, path), content);
  const shared = distinct([LAUNCHER, ...names.map((name) => AGENTS[name].file), ...draft.files.keys()]);
  const ignored = tryGit(root, ["check-ignore", "--", ...shared]);
  if (ignored)
    todo.push(
      `Git ignores files that a clone or worktree needs for the hooks. Run git add -f ${ignored.replaceAll("\n", " ")}`,
    );
  const titles = names.map((name) => AGENTS[name].title).join(", ");
  const done =
    draft.files.size === 0
      ? `Kept the settings of ${titles}: they have Proofline's hooks already.`
      : `Set up Proofline's hooks, MCP server and instructions for ${titles}. Commit ${[...draft.files.keys()].join(", ")}.`;
  return [done, ...todo];
}
