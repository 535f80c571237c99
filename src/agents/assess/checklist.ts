// The project's checklist, as the base has it, so that a branch cannot edit what it is screened against.
import { resolve } from "node:path";
import { readCommit } from "../../guard/change/commit-tree.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { git } from "../../system/git.ts";
import { isInside, relativePath } from "../../system/paths.ts";
import { readText } from "../../system/text.ts";

const MOST_ITEMS = 50;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[\sxX]\]\s*)?/;

/** The items of a Markdown list, or where there is none, the lines. */
function itemsIn(text: string): string[] {
  const lines = text.replace(/<!--[\s\S]*?(-->|$)/g, "").split(/\r\n?|\n/);
  const isList = lines.some((line) => BULLET.test(line));
  const items: string[] = [];
  let isOpen = false;
  for (const line of lines) {
    if (line.trim() === "" || /^#+\s/.test(line)) isOpen = false;
    else if (!isList || BULLET.test(line)) {
      items.push(line.replace(BULLET, "").trim());
      isOpen = true;
    } else if (isOpen) items.push(`${items.pop()} ${line.trim()}`);
  }
  return items.filter(Boolean);
}

function readFrom(root: string, base: string, file: string): string {
  const top = resolve(root, git(root, ["rev-parse", "--show-cdup"]));
  if (isInside(top, file)) {
    const text = readCommit(top, base).text(relativePath(top, file));
    if (text !== undefined) return text;
    throw new UsageError(
      `${base} has no ${relativePath(top, file)}. The checklist is read from the base: commit it there, or give --checklist a file outside the repository.`,
    );
  }
  try {
    return readText(file);
  } catch (error) {
    throw new UsageError(`The checklist ${file} cannot be read: ${messageOf(error)}. Correct the path.`);
  }
}

/** Empty where neither the flag nor the base's config names one. */
export function readChecklist(root: string, base: string, typed?: string): string[] {
  const named = typed === undefined ? readCommit(root, base).config().checklist : resolve(typed);
  if (named === undefined) return [];
  const items = itemsIn(readFrom(root, base, resolve(root, named)));
  if (items.length > 0 && items.length <= MOST_ITEMS) return items;
  throw new UsageError(`The checklist ${named} has ${items.length} items. Give it a list of 1 to ${MOST_ITEMS}.`);
}
