import type { FileEvidence } from "../model/file-evidence.ts";
import type { Writer } from "./writers/writer.ts";

const WRITERS = {
  lcov: () => import("./writers/lcov.ts"),
  istanbul: () => import("./writers/istanbul.ts"),
  cobertura: () => import("./writers/cobertura.ts"),
} satisfies Record<string, () => Promise<{ write: Writer }>>;

export type Target = keyof typeof WRITERS;
export const TARGETS = Object.keys(WRITERS) as Target[];

/** The combined files in another tool's format. A file with no coverable line is left out, as consumers reject one. */
export async function encodeCoverage(
  target: Target,
  files: readonly FileEvidence[],
  omitted: readonly string[] = [],
  gzip = false,
): Promise<Buffer> {
  const { write }: { write: Writer } = await WRITERS[target]();
  const measurable = files.filter(({ lines }) => lines !== "");
  const bytes = Buffer.concat(Array.from(write(measurable, omitted), (piece) => Buffer.from(piece)));
  return gzip ? (await import("node:zlib")).gzipSync(bytes) : bytes;
}
