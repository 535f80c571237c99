import { isAnonymous } from "../../model/anonymous.ts";
import { shortName } from "../../model/combine/functions.ts";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { groupBy } from "../../model/lists.ts";
import { nearest } from "../../model/nearest.ts";
import { extensionOf, familyOf, ownerPathFor, withoutExtension } from "../../ownership/owner-path.ts";
import type { OwnerFile } from "../../ownership/ownership.ts";
import type { Context } from "../context.ts";
import type { Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

/** A search of every path is slow, and when a whole tree has moved, the first few suggestions tell all. */
const MOST_SEARCHES = 25;
const MOST_NAMES_COMPARED = 100_000;

function nearestName(name: string, names: string[]): string | undefined {
  const related = names.find((each) => shortName(each) === shortName(name) || each.startsWith(`${name}.`));
  return related ?? nearest(name, names, Infinity);
}

function advisor({ facts, functions, rules }: Context): (path: string, owner: OwnerFile) => string {
  const holders = groupBy(functions, ({ evidence }) => evidence.name);
  const byTarget = new Map(facts.files.map((file) => [withoutExtension(file.path), file]));
  let searches = 0;
  let compared = 0;
  return (path, { home, target, name, files }) => {
    const moveTo = (file: FileEvidence, meant: string): string => {
      const inside = file.path.startsWith(home) ? home : "";
      const renamed = ownerPathFor(file.path, meant, extensionOf(path), inside, rules.conventions);
      return `The nearest is ${meant} in ${file.path}: move its tests to ${renamed}, or delete it.`;
    };
    const nearestIn = (file: FileEvidence | undefined, close = false): string | undefined => {
      compared += file?.functions.length ?? 0;
      if (compared > MOST_NAMES_COMPARED) return undefined;
      const names = (file?.functions ?? [])
        .map((each) => each.name)
        .filter((each) => (file?.functionsFrom === "source" ? !isAnonymous(each) : !each.startsWith("(")));
      const meant = close ? nearest(name, names) : nearestName(name, names);
      return file && meant !== undefined ? moveTo(file, meant) : undefined;
    };
    const nearestFile = (some: FileEvidence[], limit?: number): FileEvidence | undefined => {
      if (some.length > 50 && ++searches > MOST_SEARCHES) return undefined;
      return byTarget.get(
        nearest(
          target,
          some.map((file) => withoutExtension(file.path)),
          limit,
        ) ?? "",
      );
    };
    const own = facts.files[files[0] ?? -1];
    const namesakes = holders.get(name)?.map(({ file }) => file) ?? [];
    return (
      nearestIn(own, true) ??
      nearestIn(own ? undefined : byTarget.get(`${target}/index`)) ??
      (own && namesakes.length !== 1 ? undefined : nearestIn(nearestFile(namesakes, Infinity), true)) ??
      nearestIn(own ?? nearestFile(facts.files)) ??
      "Move it to the path of the function that it tests, or delete it."
    );
  };
}

export function orphan(context: Context): Raised[] {
  const { facts, testFiles, unmeasured } = context;
  // That something does not exist takes an inventory to say. A coverage file lists only what its tool happened to see.
  const inventoried = new Set(
    facts.files.flatMap((file) => (file.functionsFrom === "source" ? familyOf(file.path) : [])),
  );
  const ranHere = facts.parts.some(({ origin }) => origin !== "input");
  let advise: ReturnType<typeof advisor> | undefined;

  return [...testFiles.values()].flatMap(({ path, owner, judged, evidence }): Raised[] => {
    if (!owner || owner.functions.length > 0 || !judged || evidence?.targetIgnored) return [];
    const targets = owner.files.map((index) => facts.files[index] as FileEvidence);
    if (targets.some((file) => file.functionsFrom === "input" || unmeasured.has(file.path))) return [];
    const wouldBeListed = inventoried.has(familyOf(path)) || (ranHere && facts.files.length === 0);
    if (targets.length === 0 && !wouldBeListed) return [];

    advise ??= advisor(context);
    const seen =
      targets.length > 0
        ? `${targets.map((file) => file.path).join(" or ")} has no function ${owner.name}.`
        : owner.target === owner.home
          ? "Its path names no source file."
          : `No source file is named ${owner.target}.*.`;
    return [{ file: path, message: `${seen} ${advise(path, owner)}` }];
  });
}

export const rule: Rule = {
  code: "orphan",
  rank: 70,
  level: "warn",
  waivable: true,
  configurable: true,
  title: "Owns nothing",
  seen: "An owner file's target or function does not exist.",
  advice: "Move the file to the path that the message suggests, or delete it.",
  explanation: [
    "This usually follows a rename: `ucases/src/cart/total_unit.ts` is still there, and `src/cart.ts` has no `total`. The file's tests still run, count, and are judged.",
    "It is raised only where the source was parsed, as a coverage file's own list does not prove that something is absent.",
  ],
  find: orphan,
};
