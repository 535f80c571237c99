import { ruleFor } from "../analyse/rules.ts";
import { pointerTo } from "../model/phrases.ts";
import type { Finding } from "../model/report.ts";
import type { ShownFinding } from "./chunks.ts";

const LABELS = { bad: "Blocks", lost: "Missing", warn: "Warns" };

/** Its message loses the pointer to `explain`, which a list would repeat on every row. */
export function shownFinding(finding: Finding): ShownFinding {
  const { code, level, message } = finding;
  const rule = ruleFor(code);
  const tone = level === "block" ? "bad" : rule?.kind === "missing-data" ? "lost" : "warn";
  const label = tone === "warn" && rule?.kind === "advice" ? "Advises" : LABELS[tone];
  return {
    ...finding,
    message: message.replace(pointerTo(code), ""),
    title: rule?.title ?? code,
    tone,
    label,
  };
}
