// The files that an agent asks us to read and write for it.
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { type ReadTextFileRequest, RequestError, type WriteTextFileRequest } from "@agentclientprotocol/sdk";
import { isInside } from "../../../../system/paths.ts";
import { statsAt } from "../../../../system/stamp.ts";
import type { Call } from "../driver.ts";

type Place = Pick<Call, "cwd" | "top">;

const MOST_BYTES = 16 << 20;

/** Where the path really leads, or undefined if that is outside the workspace. It need not exist. */
export function confine({ cwd, top }: Place, path: string): string | undefined {
  // Not joined or resolved, as `link/..` is the folder above the link's target.
  let existing = isAbsolute(path) ? path : `${cwd}${sep}${path}`;
  const whole = existing;
  while (!statsAt(existing) && dirname(existing) !== existing) existing = dirname(existing);
  const rest = whole.slice(existing.length);
  if (rest.split(/[/\\]/).includes("..") || rest.includes("\0")) return undefined;
  try {
    const real = join(realpathSync.native(existing), rest);
    return isInside(top, real) ? real : undefined;
  } catch {
    // A link that leads nowhere: writing to it would create its target.
    return undefined;
  }
}

function admit(call: Call, action: "read" | "write", path: string): string {
  const real = confine(call, path);
  const stats = real === undefined ? undefined : statsAt(real);
  // A package that is lent by hard links is the user's own file under another name.
  const allowed = real !== undefined && !(action === "write" && stats?.isFile() && stats.nlink > 1);
  call.report({ type: "file", action, path: allowed ? relative(call.cwd, real) : path, allowed });
  if (!allowed) throw RequestError.invalidParams({ path }, "the path leads outside the workspace");
  if (stats && !stats.isFile()) throw RequestError.invalidParams({ path }, "it is not a plain file");
  return real;
}

export function readForAgent(call: Call, { path, line, limit }: ReadTextFileRequest): { content: string } {
  const real = admit(call, "read", path);
  const size = statsAt(real)?.size;
  if (size === undefined) throw RequestError.resourceNotFound(path);
  if (size > MOST_BYTES) throw RequestError.invalidParams({ path }, "the file is too large");
  const first = Math.max((line ?? 1) - 1, 0);
  const lines = readFileSync(real, "utf8").split(/(?<=\n)/);
  return { content: lines.slice(first, first + (limit ?? Infinity)).join("") };
}

export function writeForAgent(call: Call, { path, content }: WriteTextFileRequest): Record<string, never> {
  const real = admit(call, "write", path);
  mkdirSync(dirname(real), { recursive: true });
  writeFileSync(real, content);
  return {};
}
