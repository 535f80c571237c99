import { STATUS_CODES } from "node:http";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { messageOf } from "../../model/errors.ts";

export const problemSchema = z
  .looseObject({ title: z.string(), status: z.int(), detail: z.string().describe("The cause and the next step.") })
  .meta({ id: "Problem" });

/** Throw it from any route. The API answers as RFC 9457 says; a page shows the same words. */
export class Problem extends Error {
  readonly status: ContentfulStatusCode;
  readonly headers: Record<string, string>;
  readonly members: Record<string, unknown>;

  constructor(
    status: ContentfulStatusCode,
    detail: string,
    { headers = {}, members = {} }: { headers?: Record<string, string>; members?: Record<string, unknown> } = {},
  ) {
    super(detail);
    this.status = status;
    this.headers = headers;
    this.members = members;
  }
}

export function problemBody({ status, message, members }: Problem): z.infer<typeof problemSchema> {
  return { ...members, title: STATUS_CODES[status] ?? "Error", status, detail: message };
}

const FULL = /ENOSPC|EDQUOT|EFBIG|disk is full|No space left|^53100/;
/** Node's socket errors, PostgreSQL's connection and shutdown classes, and what the drivers and the bucket say. */
const DOWN =
  /^(ECONN|EPIPE|ETIMEDOUT|E\w+UNREACH|08|57P)|onnection terminated|not queryable|timeout|is locked|disk I\/O|of blob/;

/** By its code, as it may come from a compute process. */
export function isDamage(error: unknown): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === "DAMAGE";
}

/** What may be said of a fault that lies in a project's own data. */
export function causeOf(error: unknown): string | undefined {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "OVER_LIMIT")
    return `The work ${messageOf(error)} Withdraw the upload at fault, or ask for a higher limit.`;
  if (!isDamage(error)) return undefined;
  return `Stored data is damaged: ${messageOf(error)}. Send the same upload again to mend it, and tell the service's operator.`;
}

/** The cause of a fault of ours goes to the log alone, as it may name hosts and paths. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const inData = causeOf(error);
  if (inData) return new Problem(500, inData);
  const cause = `${(error as NodeJS.ErrnoException | undefined)?.code ?? ""} ${messageOf(error)}`;
  const headers = { "retry-after": "5" };
  if (FULL.test(cause)) return new Problem(507, "The service's storage is full. Tell its operator, then try again.");
  if (DOWN.test(cause))
    return new Problem(503, "The service cannot reach its storage. Try again shortly.", { headers });
  return new Problem(500, "The service failed to answer. Its log has the cause.");
}
