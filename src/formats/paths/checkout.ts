// The only way in which reading coverage touches the project's files. Answers are remembered.

import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, posix, sep } from "node:path";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { groupBy } from "../../model/lists.ts";
import { LIMITS } from "../limits.ts";
import { isAbsolute, plainPath } from "./plain.ts";

export interface Checkout {
  /** The root as a plain path, ending in `/`. */
  prefix: string;
  has(path: string): boolean;
  /** Undefined for a file that is absent, hidden, binary, too large, or a link out of the root. */
  text(path: string): string | undefined;
  /** Undefined also where there is no parser, or the file does not parse. */
  outline(path: string): Promise<FileEvidence | undefined>;
  files(): Promise<string[]>;
  /** The files of this name, whatever its case. */
  named(name: string): Promise<string[]>;
  /** The files whose name without its extension is this. */
  withStem(stem: string): Promise<string[]>;
}

/** An input can name any number of paths, so the answers about them are not all kept. */
const RECENT = 20_000;

export function remembered<Key, Value>(compute: (key: Key) => Value, most = Infinity): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (known.has(key)) return known.get(key) as Value;
    if (known.size >= most) known.clear();
    known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

export const folded = (text: string): string => text.normalize("NFC").toLowerCase();

function orUndefined<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

export function openCheckout(folder: string): Checkout {
  const root = realpathSync.native(folder);
  const statOf = (path: string): Stats | undefined =>
    orUndefined(() => statSync(`${root}/${path}`, { throwIfNoEntry: false }));
  const hasFolder = remembered((path: string) => statOf(path)?.isDirectory() ?? false, RECENT);
  const hasFile = remembered((path: string) => statOf(path)?.isFile() ?? false, RECENT);
  const has = (path: string): boolean =>
    !isAbsolute(path) &&
    !path.startsWith("../") &&
    hasFolder(path.slice(0, path.lastIndexOf("/") + 1)) &&
    hasFile(path);
  // An input can name any file, and a report gets published, so `.env` or a link to a key must not end up in one.
  const text = remembered((path: string): string | undefined =>
    orUndefined(() => {
      if (!has(path)) return undefined;
      const real = realpathSync.native(join(root, path));
      const isHidden = /(^|[\\/])\.(git[\\/]|[^\\/]*$)/.test(real.slice(root.length));
      if (!real.startsWith(join(root, sep)) || isHidden || statSync(real).size > LIMITS.sourceBytes) return undefined;
      const content = readFileSync(real, "utf8");
      return content.includes("\0") ? undefined : content;
    }),
  );
  const outline = remembered(async (path: string) => {
    const source = text(path);
    if (source === undefined) return undefined;
    const { outline } = await import("../../source/outline.ts");
    // Another tool measured this file, so its lines stand though we cannot parse it.
    return outline(path, source).catch((error: NodeJS.ErrnoException) => {
      // A missing grammar or parser is a fault of the installation, and must not pass for a file without functions.
      if (error.code) throw error;
      return undefined;
    });
  });
  const files = remembered<void, Promise<string[]>>(async () => (await import("../../source/find.ts")).listFiles(root));
  const indexBy = (keyOf: (path: string) => string): ((key: string) => Promise<string[]>) => {
    const index = remembered<void, Promise<Map<string, string[]>>>(async () =>
      groupBy(await files(), (path) => folded(keyOf(path))),
    );
    return async (key) => (await index()).get(folded(key)) ?? [];
  };
  const named = indexBy(posix.basename);
  const withStem = indexBy((path) => posix.parse(path).name);
  return { prefix: plainPath(`${root}/`), has, text, outline, files, named, withStem };
}
