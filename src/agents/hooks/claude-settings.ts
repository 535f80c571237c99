import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { z } from "zod";
import { globMatcher, LOCK_FILE, type Lock, readLock } from "../../guard/lock/lock-file.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { distPath } from "../../system/package-files.ts";
import { quoted } from "../../system/shell/quote.ts";
import { readText } from "../../system/text.ts";

const SETTINGS = ".claude/settings.json";
const INSTALLED = "node_modules/proofline/dist/cli/bin.cjs";

const groups = z.array(z.looseObject({ hooks: z.array(z.looseObject({})).optional() })).optional();
/** Only the parts that we add to. All else is kept as it is. */
const settingsSchema = z.looseObject({
  hooks: z.looseObject({ PreToolUse: groups, Stop: groups }).optional(),
  permissions: z.looseObject({ deny: z.array(z.string()).optional() }).optional(),
});
type Settings = z.infer<typeof settingsSchema>;

function parseSettings(text: string, path: string): Settings {
  let settings: unknown;
  try {
    settings = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new UsageError(`${path} is not JSON (${messageOf(error)}), and was left as it is. Fix it, then try again.`);
  }
  const issue = settingsSchema.safeParse(settings).error?.issues[0];
  if (issue) {
    const where = issue.path.join(".") || "the top level";
    throw new UsageError(`${path} was left as it is. At ${where}: ${issue.message}. Fix it, then try again.`);
  }
  // Not zod's copy, which would reorder the keys.
  return settings as Settings;
}

/** Never `npx`, which alone takes several times as long as a hook. */
function programFor(root: string): string {
  if (existsSync(join(root, INSTALLED))) return `node "$CLAUDE_PROJECT_DIR/${INSTALLED}"`;
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  if (lasting.some((folder) => existsSync(join(folder, "proofline")))) return "proofline";
  // Claude Code runs a hook in bash, on Windows too.
  return `node ${quoted(distPath("cli/bin.cjs"), false)}`;
}

function hasHook(settings: Settings, event: "PreToolUse" | "Stop", name: string): boolean {
  const ours = new RegExp(`(proofline|cli/bin\\.cjs)\\S* hook ${name}\\b`);
  const handlers = (settings.hooks?.[event] ?? []).flatMap((group) => group.hooks ?? []);
  return handlers.some(({ command, args }) => ours.test([command, args].flat().join(" ")));
}

/** Rules are gitignore patterns from the project's root. Only `Edit` and `Read` rules are consulted for paths. */
export function denyRules(lock: Lock | undefined): string[] {
  const rules = (lock?.patterns ?? []).flatMap(({ glob, hidden }) => {
    const beyondGitignore = /(?<!\\)[{(]/.test(glob);
    const files = Object.keys(lock?.files ?? {}).filter(globMatcher(glob));
    const paths = beyondGitignore ? files.map((path) => path.replace(/[\\*?[\]]/g, "\\$&")) : [glob];
    return paths.flatMap((path) => (hidden ? [`Edit(/${path})`, `Read(/${path})`] : [`Edit(/${path})`]));
  });
  return [`Edit(/${LOCK_FILE})`, ...rules];
}

function update(root: string, change: (settings: Settings) => void): { path: string; changed: boolean } {
  const path = join(root, SETTINGS);
  const text = existsSync(path) ? readText(path) : "";
  const settings = parseSettings(text, path);
  const before = JSON.stringify(settings);
  change(settings);
  const changed = JSON.stringify(settings) !== before;
  const written = `${JSON.stringify(settings, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2)}\n`;
  if (changed) atomicWrite(path, text.includes("\r\n") ? written.replaceAll("\n", "\r\n") : written);
  return { path: SETTINGS, changed };
}

function setRules(settings: Settings, wanted: string[], stale: string[] = []): void {
  settings.permissions ??= {};
  const kept = (settings.permissions.deny ?? []).filter((rule) => wanted.includes(rule) || !stale.includes(rule));
  settings.permissions.deny = [...kept, ...new Set(wanted.filter((rule) => !kept.includes(rule)))];
}

/** Adds both hooks and the lock's deny rules to the project's settings. A second call changes nothing. */
export function installClaudeHooks(root: string): { path: string; changed: boolean } {
  return update(root, (settings) => {
    const handler = (name: string) => [{ type: "command", command: `${programFor(root)} hook ${name}` }];
    settings.hooks ??= {};
    const { hooks } = settings;
    if (!hasHook(settings, "PreToolUse", "pre-tool")) {
      hooks.PreToolUse = [...(hooks.PreToolUse ?? []), { matcher: "*", hooks: handler("pre-tool") }];
    }
    if (!hasHook(settings, "Stop", "stop")) hooks.Stop = [...(hooks.Stop ?? []), { hooks: handler("stop") }];
    setRules(settings, denyRules(readLock(root)));
  });
}

/** Where the hooks are installed, makes the deny rules follow a change of the lock. */
export function followLock(root: string, before: Lock | undefined, after: Lock): { path: string; changed: boolean } {
  return update(root, (settings) => {
    if (hasHook(settings, "PreToolUse", "pre-tool")) setRules(settings, denyRules(after), denyRules(before));
  });
}
