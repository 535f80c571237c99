// Small files beside the log, which carry the page and its unsent notes over a restart.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { messageOf, UsageError } from "../../model/errors.ts";
import { atomicWrite } from "../../system/atomic-write.ts";

export interface Kept<Value> {
  /** Undefined where there is none, or none that we wrote. */
  read(): Value | undefined;
  /** Undefined removes the file. */
  write(value: Value | undefined): void;
}

export function keptIn<Value>(out: string, name: string, schema: z.ZodType<Value>): Kept<Value> {
  const path = join(out, "agent", name);
  return {
    read() {
      try {
        return schema.parse(JSON.parse(readFileSync(path, "utf8")));
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        if (value === undefined) rmSync(path, { force: true });
        else atomicWrite(path, JSON.stringify(value), { durable: true });
      } catch (error) {
        throw new UsageError(`${path} cannot be written: ${messageOf(error)}. Make room, and try again.`);
      }
    },
  };
}
