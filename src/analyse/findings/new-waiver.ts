import type { WaiverReport } from "../../model/report.ts";
import type { Novelty } from "../novelty.ts";
import type { Raised } from "../raised.ts";

export function newWaiver(waivers: readonly WaiverReport[], novelty: Novelty): Raised[] {
  return novelty.waivers(waivers).map(({ file, line, code, test = "" }) => ({
    code: "new-waiver",
    level: "block",
    file,
    line,
    subject: `${code}\0${test}`,
    message: `This waiver of ${code} is new, which --strict does not allow. Remove it and fix the test, or have a person merge it.`,
  }));
}
