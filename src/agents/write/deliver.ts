// From the tests that passed their own gates to the project: all together once more, and then into their places.
import { join } from "node:path";
import { analyse } from "../../analyse/analyse.ts";
import type { Collected } from "../../collect/collect.ts";
import { placeFile } from "../../guard/candidate/place-file.ts";
import { messageOf } from "../../model/errors.ts";
import { listSome } from "../../model/phrases.ts";
import type { Report } from "../../model/report.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { stampFile } from "../../system/uncommitted.ts";
import { type Bench, runTests, withWholeSuite } from "./bench.ts";
import { type Target, whyProtected } from "./targets.ts";
import type { Offer } from "./text-gates.ts";

/** The files of the tests that passed before and no longer do, and of new tests that do not pass. */
export function brokenIn({ evidence }: Collected, before: Report): string[] {
  const { report } = analyse(evidence);
  const keyOf = ({ file, name }: Report["tests"][number]): string => `${file}\0${name}`;
  const isRed = ({ outcome }: Report["tests"][number]): boolean => outcome === "failed" || outcome === "no-result";
  const red = new Set(before.tests.filter(isRed).map(keyOf));
  const ran = new Set(report.tests.map(({ file }) => file));
  const broken = [
    ...report.tests.filter((test) => isRed(test) && !red.has(keyOf(test))),
    ...before.tests.filter(({ file, outcome }) => outcome === "passed" && !ran.has(file)),
    ...report.findings.filter(
      ({ id, code }) => code === "collection-failed" && !before.findings.some((each) => each.id === id),
    ),
  ];
  return [...new Set(broken.map(({ file }) => file))];
}

/** Adds the offers one by one. A test of the project's that fails by chance must not be laid at their door, so each failure is tried again. */
export async function findBreakers(bench: Bench, offers: Offer[], before: Report): Promise<Map<Offer, string>> {
  const breakers = new Map<Offer, string>();
  for (const [at, offer] of offers.entries()) {
    const together = offers.slice(0, at + 1).filter((each) => !breakers.has(each));
    const tryThem = async (): Promise<string[]> =>
      brokenIn(await withWholeSuite(bench, together, () => runTests(bench)), before);
    const first = await tryThem();
    const broken = first.length > 0 ? (await tryThem()).filter((file) => first.includes(file)) : [];
    if (broken.length > 0) breakers.set(offer, `With it, the whole suite fails in ${listSome(broken)}.`);
  }
  return breakers;
}

/** The bench still has the files as they were when the run began. */
export function whyStale({ root, home }: Bench, { file }: Target, { path }: Offer): string | undefined {
  const changed = [path, file].find((each) => stampFile(home, each) !== stampFile(root, each));
  return changed ? `${changed} was changed while the agent worked.` : whyProtected(home, path);
}

/** Gives the cause where it cannot be written. */
export function land(root: string, { path, text }: Offer): string | undefined {
  try {
    placeFile(root, path, text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Under a name that no runner takes for a test. Gives a sentence on where it is. */
export function hold(out: string, { path, text }: Offer): string {
  const file = join(out, "agent/held", `${path}.txt`);
  atomicWrite(file, text);
  return `The test passed the gates, and is kept in ${file}.`;
}
