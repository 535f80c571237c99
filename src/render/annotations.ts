// GitHub Actions' workflow commands, which put a message on a line of a pull request.

import { posix } from "node:path";
import type { Facts } from "../model/evidence.ts";
import type { Report } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import { rangesOf } from "./numbers.ts";
import { numberedName } from "./wording.ts";

/** GitHub shows ten of each level from one step, and drops the rest without a word. */
const PER_LEVEL = 10;
const LEVELS = ["error", "warning", "notice"] as const;

interface Annotation {
  level: (typeof LEVELS)[number];
  file: string;
  line?: number;
  endLine?: number;
  title: string;
  message: string;
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent).replace(/\p{Cc}/gu, " ");
}

function commandOf({ level, message, file, ...rest }: Annotation, prefix: string): string {
  const properties = Object.entries({ file: file === "." ? "" : posix.join(prefix, file), ...rest })
    .filter(([, value]) => value)
    .map(([key, value]) => `${key}=${escapeData(String(value)).replace(/[:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(",")}::${escapeData(message.slice(0, 2000))}\n`;
}

function annotationsOf(report: Report, facts: Facts): Annotation[] {
  const failures = report.tests.flatMap((test, index): Annotation[] => {
    if (test.outcome !== "failed") return [];
    const error = facts.tests[index]?.error;
    const { file, line } = error?.at ?? test;
    return [
      {
        level: "error",
        file,
        line,
        title: `Failed: ${numberedName(test.name, test.repeat)}`,
        message: error?.message || "It failed.",
      },
    ];
  });
  const findings = mostTelling(report.findings).map(
    ({ level, file, line, code, test, repeat, message }): Annotation => ({
      level: level === "block" ? "error" : "warning",
      file,
      line,
      title: test === undefined ? code : `${code}: ${numberedName(test, repeat)}`,
      message,
    }),
  );
  const gaps = (report.patch?.files ?? []).flatMap(({ path, missed, notRun }) => {
    const notices = (lines: number[], title: string, message: string): Annotation[] =>
      rangesOf(lines).map(([line, endLine]) => ({ level: "notice", file: path, line, endLine, title, message }));
    return [
      ...notices(missed, "Changed, and missed", "Tests ran here, and none executed this change."),
      ...notices(notRun, "Changed, and not run", "There is no measurement of this change."),
    ];
  });
  return [...failures, ...findings, ...gaps];
}

/** Whole lines for standard output, worst first. `prefix` is the project's folder within its repository. */
export function renderAnnotations(report: Report, facts: Facts, prefix = ""): string {
  const all = annotationsOf(report, facts);
  return LEVELS.flatMap((level) => {
    const those = all.filter((each) => each.level === level);
    if (those.length <= PER_LEVEL) return those;
    const shown = those.slice(0, PER_LEVEL - 1);
    const message = `${those.length - shown.length} more are in the report.`;
    return [...shown, { level, file: ".", title: "Proofline", message }];
  })
    .map((annotation) => commandOf(annotation, prefix))
    .join("");
}
