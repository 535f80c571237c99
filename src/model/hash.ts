import { createHash } from "node:crypto";

/** Identifies a version of a text. A BOM and line endings do not count, so a Windows checkout is the same version. */
export function hashText(text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return createHash("sha256").update(plain).digest("hex").slice(0, 32);
}
