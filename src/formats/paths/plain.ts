import { posix, win32 } from "node:path";
import { UsageError } from "../../model/errors.ts";
import { slashed } from "../../system/paths.ts";

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || /^[A-Za-z]:\//.test(path);
}

/** An address such as `https://…` or `node:fs`, which no checkout holds under that name. */
export function isUrl(path: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(path);
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A path as any machine wrote it, with `/`, and without `.`, `..` or a `file:` scheme. */
export function plainPath(written: string): string {
  if (!/\\|\/\/|(^|\/)\.\.?(\/|$)|:|[^ -~]/.test(written)) return written;
  let path = slashed(written, win32).normalize("NFC");
  if (/^file:/i.test(path)) {
    const address = path.replace(/^file:(\/\/(localhost(?=\/))?)?|[?#].*/gi, "");
    path = unescaped(address).normalize("NFC");
  }
  path = path.replace(/^webpack:\/\/[^/]*\/([^?]*).*/, "$1");
  if (isUrl(path)) return path;
  path = posix.normalize(path.replace(/^\/\/\?\/(UNC(?=\/))?/, "").replace(/^\/(?=[A-Za-z]:\/)/, ""));
  return path.replace(/^[a-z]:\//, (drive) => drive.toUpperCase());
}

export type PathMap = { from: string; to: string }[];

/** Rules written as `FROM=TO`, the longest FROM first. */
export function parseMap(rules: readonly string[]): PathMap {
  const folder = (text: string): string => (text ? plainPath(text).replace(/^\.\/?$|(?<=.)\/$/, "") : "");
  return rules
    .map((rule) => {
      const at = rule.lastIndexOf("=");
      if (at < 0) throw new UsageError(`--map ${rule} has no "=". Write it as FROM=TO, such as /ci/app=services/api.`);
      return { from: folder(rule.slice(0, at)), to: folder(rule.slice(at + 1)) };
    })
    .sort((a, b) => b.from.length - a.from.length);
}

/** Undefined where no rule fits. FROM fits whole folders only, and an empty one fits every relative path. */
export function mapped(path: string, map: PathMap): string | undefined {
  const rule = map.find(({ from }) =>
    from === "" ? !isAbsolute(path) : path === from || path.startsWith(from === "/" ? from : `${from}/`),
  );
  return rule && posix.join(rule.to || ".", path.slice(rule.from.length));
}
