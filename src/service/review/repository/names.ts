// What users may give as an address, a branch or a path. None of them can then be read as an option or leave the tree.
import { isAbsolute } from "node:path";
import { z } from "zod";
import { whyNotInside } from "../../../guard/candidate/inside.ts";
import { gitBranchField, textField } from "../../http/fields.ts";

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
