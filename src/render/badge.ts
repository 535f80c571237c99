import type { Report } from "../model/report.ts";
import { percentOf } from "./numbers.ts";
import { renderTemplate } from "./template.ts";

const COLOURS = { PASS: "#17754a", FAIL: "#c02b2b", INCONCLUSIVE: "#6b5f7b" };
const LABEL = "proofline";

function messageOf({ verdict, complete, totals }: Pick<Report, "verdict" | "complete" | "totals">): string {
  if (verdict === "INCONCLUSIVE") return "inconclusive";
  const word = verdict.toLowerCase();
  // The totals of an incomplete run describe only the part that arrived.
  if (!complete) return `${word} · incomplete`;
  if (totals.project.total === 0) return word;
  return `${word} · ${percentOf(totals.project)} project · ${percentOf(totals.executed)} executed`;
}

/** Verdana at 11px, closely enough: `textLength` takes up the rest. */
function widthOf(text: string): number {
  const narrow = text.match(/[ .·fijlrt]/g)?.length ?? 0;
  const wide = text.match(/%/g)?.length ?? 0;
  return Math.round(text.length * 6.8 - narrow * 2.9 + wide * 5);
}

export function renderBadge(report: Pick<Report, "verdict" | "complete" | "totals">): string {
  const message = messageOf(report);
  const labelWidth = widthOf(LABEL);
  const messageWidth = widthOf(message);
  return renderTemplate("badge", {
    label: LABEL,
    message,
    colour: COLOURS[report.verdict === "PASS" && !report.complete ? "INCONCLUSIVE" : report.verdict],
    labelWidth,
    messageWidth,
    split: labelWidth + 12,
    messageAt: labelWidth + 18,
    width: labelWidth + messageWidth + 24,
  });
}
