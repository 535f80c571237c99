/** Git's own folder, also as Windows and macOS let it be spelled. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;

/** Undefined for a path that stays inside a checkout. */
export function whyNotInside(path: string): string | undefined {
  if (/[\p{Cc}\p{Cf}\p{Cs}\uFFFD]/u.test(path)) return "it holds an invisible or damaged character";
  if (path.includes("\\")) return "it holds a backslash, where folders are parted by /";
  if (/^(\/|[A-Za-z]:)/.test(path)) return "it is absolute";
  if (path.startsWith("-")) return "it starts with a hyphen";
  const parts = path.split("/");
  if (parts.some((part) => /^\.{0,2}$/.test(part))) return 'it has an empty, "." or ".." part';
  if (parts.some((part) => Buffer.byteLength(part) > 255)) return "a name in it is longer than 255 bytes";
  if (parts.some((part) => GIT_FOLDER.test(part) || part === "node_modules")) return "it is in .git or node_modules";
  return undefined;
}
