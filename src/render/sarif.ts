import { posix } from "node:path";
import { RULES } from "../analyse/rules.ts";
import type { Finding, Report } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import { numberedName } from "./wording.ts";

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

function resultOf(finding: Finding, prefix: string): object {
  const path = posix.join(prefix, finding.file).replace(/\p{Cs}/gu, "\uFFFD");
  const text =
    finding.test === undefined ? finding.message : `${numberedName(finding.test, finding.repeat)}: ${finding.message}`;
  return {
    ruleId: finding.code,
    ruleIndex: RULES.findIndex(({ code }) => code === finding.code),
    level: finding.level === "block" ? "error" : "warning",
    message: messageOf(text),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
          region: { startLine: finding.line ?? 1 },
        },
      },
    ],
    partialFingerprints: { "prooflineFinding/v1": finding.id },
  };
}

/** SARIF 2.1.0. `prefix` is the project's folder within its repository. */
export function renderSarif(report: Report, prefix = ""): string {
  const rules = RULES.map(({ code, title, seen, advice, explanation }) => ({
    id: code,
    shortDescription: { text: title },
    fullDescription: { text: seen },
    help: { text: `${seen} ${advice}`, markdown: [seen, ...explanation, advice].join("\n\n") },
  }));
  // Code scanning refuses a result with no file, so what is wrong with the whole run is a notification.
  const toolExecutionNotifications = report.findings
    .filter(({ file }) => file === ".")
    .map(({ message }) => ({ level: "error", message: messageOf(message) }));
  const run = {
    tool: { driver: { name: "Proofline", rules } },
    // Without this, an incomplete run with no findings would read as a clean one.
    invocations: [{ executionSuccessful: report.verdict !== "INCONCLUSIVE", toolExecutionNotifications }],
    results: mostTelling(report.findings)
      .filter(({ file }) => file !== ".")
      .map((finding) => resultOf(finding, prefix)),
  };
  return `${JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] })}\n`;
}
