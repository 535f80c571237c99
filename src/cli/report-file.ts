import { constants } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { withCompleteness } from "../analyse/complete.ts";
import { UsageError } from "../model/errors.ts";
import { parseJson } from "../model/json.ts";
import { type Report, storedReportSchema } from "../model/report.ts";
import { decodeText } from "../system/text.ts";

const NEXT_STEP = "Give the report.json that Proofline wrote.";

/** Reads a report.json, or the one in a report's folder. */
export function readReport(given: string): Report {
  const path = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? join(given, "report.json") : given;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist. ${NEXT_STEP}`);
  if (stats.size > constants.MAX_STRING_LENGTH) throw new UsageError(`${path} is over 512 MB. ${NEXT_STEP}`);
  const bytes = readFileSync(path);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) throw new UsageError(`${path} is gzipped, and no report. ${NEXT_STEP}`);

  const json = parseJson(decodeText(bytes), path, NEXT_STEP);
  const parsed = storedReportSchema.safeParse(json);
  if (parsed.success) return withCompleteness(parsed.data);
  const version = (json as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version === "number" && version > 1)
    throw new UsageError(`${path} is from a newer Proofline. Upgrade it.`);
  const [issue] = parsed.error.issues;
  throw new UsageError(
    `${path} is not a report (${issue?.path.join(".") || "the whole file"}: ${issue?.message}). ${NEXT_STEP}`,
  );
}
