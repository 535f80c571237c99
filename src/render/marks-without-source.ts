// A mark quotes the code that it was made on. A page without the source keeps only what the reader wrote.
import type { Judgment, Subject } from "../model/judgments.ts";
import type { Core } from "./chunks.ts";

function withoutQuote(subject: Subject): Subject {
  if (subject.kind === "line") return { ...subject, excerpt: undefined };
  if (subject.kind !== "edit") return subject;
  const [title = `The change to ${subject.file}`] = /^Removed from line \d+ of the base/.exec(subject.title) ?? [];
  return { ...subject, title };
}

export function marksWithoutSource(
  judgments: Judgment[],
  file: Core["judgmentsFile"],
): Pick<Core, "judgments" | "judgmentsFile"> {
  // `JSON.parse` quotes the text around a fault, which may be a mark's quote.
  const damage = file?.damage?.replace(/ is not JSON: .*".* is not valid JSON\./, " is not JSON.");
  return {
    judgments: judgments.map((judgment) => ({ ...judgment, subject: withoutQuote(judgment.subject) })),
    judgmentsFile: file && { ...file, damage },
  };
}
