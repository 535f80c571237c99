import { countWithin } from "../../model/lists.ts";
import { listSome } from "../../model/phrases.ts";
import type { Context, Test, TestFile } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";
import { executedProduct } from "./zero-over-zero.ts";

/** That no test entered it is a fact only when all that the file did was seen. */
function seenWhole({ functions }: Context, file: TestFile): boolean {
  if (!file.ran || file.missing || file.blind || file.outOfSight || file.evidence?.targetIgnored) return false;
  if (file.owner?.functions.some((index) => functions[index]?.opaque)) return false;
  const ran = file.tests.map(({ evidence }) => evidence).filter(({ outcome }) => outcome !== "skipped");
  return file.foreign || ran.every(({ touches, contacts }) => touches !== null && contacts !== null);
}

function ranOtherCode(context: Context, test: Test): boolean {
  if (test.evidence.outcome === "skipped") return false;
  if (test.file.foreign) return test.entered.length > 0;
  const readsFileWork = test.entered.length > 0 && test.evidence.contacts?.includes("read-filled");
  return readsFileWork || executedProduct(context, test);
}

export function offTarget(context: Context): Raised[] {
  return [...context.testFiles.values()].flatMap((file) => {
    const { owner, tests } = file;
    if (!owner?.functions.length) return [];
    const entersOwn = ({ entered }: Test): boolean => owner.functions.some((own) => countWithin(entered, own, own) > 0);
    if (tests.some(entersOwn) || !seenWhole(context, file)) return [];

    const strays = tests.filter((test) => ranOtherCode(context, test));
    const entered = new Set(strays.flatMap((test) => test.entered));
    const others = [...new Set([...entered].map((index) => context.functions[index]?.evidence.name ?? ""))];
    const source = context.functions[owner.functions[0] as number]?.file.path;
    const message =
      `No test in this file entered ${owner.name} of ${source}; they ran ${listSome(others) || "other code"}. ` +
      `Call ${owner.name}, or move them to the owner file of what they test.`;
    return strays.map((test) => onTest(test, "off-target", "block", message));
  });
}
