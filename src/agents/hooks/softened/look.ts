import { posix } from "node:path";
import { type Commit, changedBetween, readCommit } from "../../../guard/change/commit-tree.ts";
import { listChanged, readWorkingTree } from "../../../guard/change/working-tree.ts";
import { readHidden } from "../../../guard/lock/hidden.ts";
import type { Sides, Softening } from "../../../guard/softening/change.ts";
import { isTestPath } from "../../../source/kinds.ts";
import { defaultBranch, mergeBase } from "../../../system/git.ts";
import { type Look, type Notice, readWatched } from "./state.ts";

const SETTINGS =
  /(^|\/)((vite|vitest|jest|proofline)\.[^/]+|\.mocharc[^/]*|package\.json|deno\.jsonc?|pytest\.ini|pyproject\.toml|tox\.ini|setup\.cfg)$|\.snap$/;

/** Comparing finds what an old test lost. A test that is skipped from its first day has lost nothing. */
async function findAll(given: Sides): Promise<Softening[]> {
  const { findSoftening, testsIn, withParsers } = await import("../../../guard/softening/softening.ts");
  const sides = await withParsers(given);
  const softened = findSoftening(sides);
  const tests = sides.changed.filter((path) => isTestPath(path, sides.conventions));
  const old = tests.flatMap((path) => testsIn(path, sides.before) ?? []);
  const skipped = tests
    .flatMap((path) => testsIn(path, sides.after) ?? [])
    .filter(
      ({ off, title, body }) =>
        off?.why === "skipped" && !old.some((was) => was.title === title || (was.off && was.body.key === body.key)),
    )
    .filter(({ file, name }) => !softened.some((each) => each.file === file && each.test === name));
  return [
    ...softened,
    ...skipped.map(({ file, name, line, text }) => ({
      file,
      test: name,
      line,
      what: "A new test is skipped",
      before: "",
      after: text,
    })),
  ];
}

function noticeOf({ file, test, line, what, before, after }: Softening): Notice {
  const short = (text: string): string => text.replace(/\s+/g, " ").slice(0, 160);
  const place = `${file}${line ? `:${line}` : ""}${test ? ` "${short(test)}"` : ""}`;
  const text = `${place}: ${what}: ${[before, after].filter(Boolean).map(short).join(" → ")}`;
  return { key: JSON.stringify([file, test, what, before, after]), file, text };
}

function watchedIn(tree: Commit, matters: (path: string) => boolean): string[] {
  const folders = new Set(["."]);
  for (const path of tree.paths) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return [
    ...tree.paths.filter(matters),
    ...[...folders].map((folder) => `${folder}/${matters(`${folder}/x`) ? "*" : ""}`),
  ];
}

/** Compares the working tree's tests with those at the base that `check` would take. */
export async function lookAtTests(root: string): Promise<Look> {
  const base = mergeBase(root, defaultBranch(root) ?? "HEAD");
  const before = readCommit(root, base);
  const after = readWorkingTree(root, before, listChanged(root, base, []));
  const { conventions } = before.config();
  const matters = (path: string): boolean => isTestPath(path, conventions) || SETTINGS.test(path);
  const watched = watchedIn(after, matters).map((path) => readWatched(root, path));
  const changed = changedBetween(before, after);
  const found = changed.some(matters) ? await findAll({ before, after, changed, conventions }) : [];
  const hidden = found.length > 0 ? readHidden(root, { commit: base }) : undefined;
  const told = found.filter(({ file }) => !hidden?.isHidden(file));
  return { watched, notices: told.map(noticeOf) };
}
