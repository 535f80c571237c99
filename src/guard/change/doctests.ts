// A doctest shares its file with the code, so neither side's can be run on the other's code. That is said of each that changed.
import type { ObservedChange } from "../../model/change.ts";
import { distinct } from "../../model/lists.ts";
import type { Inquiry } from "./inquiry.ts";

/** A definition, or an example with what it must print. */
const PIECE = /^[ \t]*(?:(?:async )?def|class) (\w+)|^[ \t]*>>> .*(?:\r?\n(?![ \t]*(?:>>> |"""|'''|\r?$)).*)*/gm;
const WHY = "a doctest changed, and it is in one file with the code";

/** `holder` is empty in the module's own docstring. */
function examplesIn(text = ""): { holder: string; example: string }[] {
  let holder = "";
  return [...text.matchAll(PIECE)].flatMap(([piece, name]) => {
    holder = name ?? holder;
    return name ? [] : { holder, example: piece.replace(/\s+/g, " ").trim() };
  });
}

/** The functions and classes with an example in `one` that `other` lacks. */
export function holdersOfOwnExamples(one: string | undefined, other: string | undefined): string[] {
  const known = new Set(examplesIn(other).map(({ example }) => example));
  return distinct(examplesIn(one).flatMap(({ holder, example }) => (known.has(example) ? [] : holder)));
}

export function changedDoctests({ split, facts }: Inquiry): Pick<ObservedChange, "written" | "unchecked"> {
  const found: Pick<ObservedChange, "written" | "unchecked"> = { written: [], unchecked: [] };
  for (const file of split.code.filter((path) => path.endsWith(".py"))) {
    const tests = facts.tests.filter((test) => test.file === file && test.outcome === "passed");
    if (tests.length === 0) continue;
    const before = split.before.text(file);
    const after = split.after.text(file);
    if (holdersOfOwnExamples(before, after).length > 0) found.unchecked.push({ file, why: WHY });
    const old = new Set(holdersOfOwnExamples(before, ""));
    for (const holder of holdersOfOwnExamples(after, before)) {
      const isIts = (name: string): boolean =>
        holder
          ? name.endsWith(`.${holder}`)
          : file
              .replace(/(\/__init__)?\.py$/, "")
              .replaceAll("/", ".")
              .endsWith(name);
      for (const { name } of tests.filter((test) => isIts(test.name)))
        found.written.push({
          file,
          name,
          kind: old.has(holder) ? "edited" : "new",
          atBase: "not-checked",
          failure: { message: "A doctest is in one file with the code." },
        });
    }
  }
  return found;
}
