// Finds the hooks that a change takes away from the next agent to work here.
import { parse } from "jsonc-parser";
import { UsageError } from "../../model/errors.ts";
import { tryGit } from "../../system/git.ts";
import { isFields, type ProjectFiles, type Settings } from "../hooks/dialects/dialect.ts";
import { AGENTS, LAUNCHER, readScripts } from "./agents.ts";
import { type Entry, entriesIn } from "./hook-entries.ts";
import { parseJsonFile } from "./json-file.ts";

type Read = (path: string) => string | undefined;

export function projectFiles(text: Read): ProjectFiles {
  const value = (path: string, ...keys: string[]): unknown =>
    keys.reduce((each: unknown, key) => (isFields(each) ? each[key] : undefined), parse(text(path) ?? ""));
  return { text, value };
}

/** None in a file that the agent cannot read. */
function readEntries(read: Read, settings: Settings, event: string): Entry[] {
  try {
    return entriesIn(parseJsonFile(settings.file, read(settings.file), settings.comments), settings, event);
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

/** All that decides whether a hook runs and blocks. */
function effectOf({ handler, matcher }: Pick<Entry, "handler" | "matcher">): string {
  const fields = Object.entries(handler).filter(([key]) => !/^(name|description|statusMessage)$/.test(key));
  return JSON.stringify([/^(\.?\*)?$/.test(`${matcher ?? ""}`) ? "" : matcher, fields.sort()]);
}

function lossesOf(settings: Settings, before: Read, after: Read, prefix: () => string): string[] {
  const { title, file } = settings;
  const removed: string[] = [];
  const changed: string[] = [];
  let had = false;
  for (const [event, name] of Object.entries(settings.events)) {
    const old = readEntries(before, settings, event);
    if (old.length === 0) continue;
    had = true;
    const now = readEntries(after, settings, event).map(effectOf);
    const handler = settings.handler(name, LAUNCHER, prefix());
    const upgraded = old.map((each) => ({ ...each, handler: { ...each.handler, ...handler } }));
    const sound = [...old, ...upgraded, { handler, matcher: undefined }].map(effectOf);
    if (now.length === 0) removed.push(event);
    else if (!now.some((effect) => sound.includes(effect))) changed.push(event);
  }
  const off = had && !settings.switchedOff?.(projectFiles(before)) && settings.switchedOff?.(projectFiles(after));
  return [
    removed.length > 0 && `were removed from ${file}: ${removed.join(", ")}`,
    changed.length > 0 && `were changed in ${file}, and may no longer block: ${changed.join(", ")}`,
    off && `were disabled by ${off}`,
  ].flatMap((what) => (what ? `Agent hooks for ${title} ${what}.` : []));
}

/** One note for each loss. A report sorts its notes, and the terminal shows only the first few. */
export function removedHooks(
  root: string,
  { text: before }: { text: Read },
  { text: after }: { text: Read },
): string[] {
  let prefix: string | undefined;
  const readPrefix = (): string => (prefix ??= tryGit(root, ["rev-parse", "--show-prefix"]) ?? "");
  const losses = Object.values(AGENTS).flatMap((settings) => lossesOf(settings, before, after, readPrefix));
  for (const [file, built] of before(LAUNCHER) === undefined ? [] : readScripts()) {
    const now = after(file);
    if (now !== before(file) && now?.replaceAll("\r\n", "\n") !== built)
      losses.push(`Agent hooks run ${file}, which was ${now === undefined ? "removed" : "changed"}.`);
  }
  return losses.map((loss) => `${loss} Unless a person meant that, undo it.`);
}
