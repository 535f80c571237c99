// What users may give as an address, a branch or a path. None of them can then be read as an option or leave the tree.
import { isAbsolute } from "node:path";
import { z } from "zod";
import { gitBranchField, textField } from "../../http/fields.ts";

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

export function isRepositoryUrl(url: string): boolean {
  if (isAbsolute(url)) return true;
  if (!url.includes("://")) return /^(\w[\w.-]*@)?[A-Za-z0-9][\w.-]*:[^-:\s]\S*$/.test(url);
  if (!/^(https?|ssh|file):\/\/\S+$/.test(url) || !URL.canParse(url)) return false;
  const { protocol, username, password, hostname, search } = new URL(url);
  // Forges take a token as the user name, too. The address is shown on pages and kept in backups.
  if (password || search || (username && protocol !== "ssh:")) return false;
  return !/^[-%]/.test(hostname) && !/^[-%]/.test(username);
}

/** From a form's field. A branch's name holds no space. */
export function branchesIn(text: string | null): string[] {
  return text?.split(/[\s,]+/).filter(Boolean) ?? [];
}

export const branchesField = z
  .array(gitBranchField)
  .max(20)
  .overwrite((names) => [...new Set(names)]);
export const repositoryUrlField = textField(2000).refine(
  isRepositoryUrl,
  "must be an https or ssh address with no password or token in it, or an absolute path",
);
export const folderField = z
  .string()
  .max(500)
  .refine(
    (path) => path === "" || !whyNotInside(path),
    "must be a folder inside the repository, such as packages/shop",
  );
