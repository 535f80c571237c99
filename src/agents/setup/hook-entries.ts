import type { JSONPath } from "jsonc-parser";
import { type Fields, type HookName, isFields, type Settings } from "../hooks/dialects/dialect.ts";
import { LAUNCHER } from "./agents.ts";
import type { JsonFile } from "./json-file.ts";

/** One of our hooks in an agent's settings. */
export interface Entry {
  path: JSONPath;
  handler: Fields;
  line: string;
  matcher: unknown;
}

/** A line that only starts a Proofline which may not be installed, as release 0.1.0 wrote them. */
const FAILS_OPEN = /^(?:node (?:"[^"]*"|'.*'|\S+)|(?:npx (?:--\S+ )*)?proofline) hook \S+$/;

export function entriesIn(file: JsonFile, settings: Settings, event: string): Entry[] {
  const ours = new RegExp(`(proofline|cli/bin\\.cjs)\\S* hook ${settings.events[event]}\\b`);
  const paths = file.list("hooks", event).flatMap((_, at): JSONPath[] => {
    const path = ["hooks", event, at];
    return settings.matcher ? file.list(...path, "hooks").map((_, inner) => [...path, "hooks", inner]) : [path];
  });
  return paths.flatMap((path) => {
    const handler = file.get(...path);
    if (!isFields(handler)) return [];
    const line = [handler.bash ?? handler.command, handler.args ?? []].flat().join(" ");
    return ours.test(line) ? { path, handler, line, matcher: file.get(...path.slice(0, 3), "matcher") } : [];
  });
}

function entryFor(settings: Settings, name: HookName, handler: Fields): Fields {
  if (!settings.matcher) return handler;
  return { ...(name === "pre-tool" && { matcher: settings.matcher }), hooks: [handler] };
}

/** Adds the hooks that are missing. One that the user has given flags or a wrapper of their own is kept. */
export function addHooks(file: JsonFile, settings: Settings, prefix: string | undefined): void {
  for (const [key, value] of Object.entries(settings.required ?? {})) file.set([key], file.get(key) ?? value);
  for (const [event, name] of Object.entries(settings.events)) {
    const handler = settings.handler(name, LAUNCHER, prefix);
    const entries = entriesIn(file, settings, event);
    if (entries.length === 0) file.append(["hooks", event], entryFor(settings, name, handler));
    for (const { path, line, handler: old } of entries) {
      if (old.args || !FAILS_OPEN.test(line)) continue;
      for (const [key, value] of Object.entries(handler)) file.set([...path, key], value);
    }
  }
}
