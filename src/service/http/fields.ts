import { z } from "zod";

/** One line of a user's text. PostgreSQL cannot store a NUL, and a terminal obeys other control characters. */
export function textField(most: number): z.ZodString {
  return z
    .string()
    .min(1)
    .max(most)
    .regex(/^\P{Cc}*$/u, "must hold no control character");
}

/** The rules of git-check-ref-format. */
export function isBranchName(name: string): boolean {
  return name !== "" && !/^[-/.]|^@$|^HEAD$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/[/.]|\.lock(\/|$)|[/.]$/u.test(name);
}

export const projectField = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,99}$/, "must be up to 100 letters, digits, dots, hyphens and underscores");
export const shaField = z
  .string()
  .regex(/^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$/, "must be a whole commit hash, as `git rev-parse HEAD` prints it")
  .toLowerCase();
export const idField = z.string().regex(/^[\w-]{1,64}$/, "must be an id that the service gave");
export const branchField = textField(255);
export const gitBranchField = z.string().max(255).refine(isBranchName, "must be a name that git allows for a branch");
export const suiteField = textField(200);
export const suitesField = z.array(suiteField).max(256);
export const pathField = textField(1024);
export const timeField = z.iso.datetime({ offset: true });

/** In a query or a form, where every value is text. */
export function countField(least: number, most: number = Number.MAX_SAFE_INTEGER): z.ZodCoercedNumber<unknown> {
  return z.coerce.number().int().min(least).max(most);
}

export function isoTime(milliseconds: number): string;
export function isoTime(milliseconds: number | null): string | null;
export function isoTime(milliseconds: number | null): string | null {
  return milliseconds === null ? null : new Date(milliseconds).toISOString();
}
