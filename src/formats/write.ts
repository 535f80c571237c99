import type { FileEvidence } from "../model/file-evidence.ts";
import type { Writer } from "./writers/writer.ts";

const WRITERS = {
  lcov: () => import("./writers/lcov.ts"),
  istanbul: () => import("./writers/istanbul.ts"),
  cobertura: () => import("./writers/cobertura.ts"),
} satisfies Record<string, () => Promise<{ write: Writer }>>;

export type Target = keyof typeof WRITERS;
export const TARGETS = Object.keys(WRITERS) as Target[];

function* measurable(files: Iterable<FileEvidence>): Iterable<FileEvidence> {
  for (const file of files) if (file.lines !== "") yield file;
}

/** Joins small pieces of text, so that each buffer is worth its cost. */
export function* batches(pieces: Iterable<string>, encode: (text: string) => Buffer): Iterable<Buffer> {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < 1 << 16) continue;
    yield encode(text);
    text = "";
  }
  yield encode(text);
}

/**
 * The combined files in another tool's format, made as they are consumed. A file with no coverable line is left out, as
 * consumers reject one. Gzip members that follow each other are one gzip file.
 */
export async function encodeCoverage(
  target: Target,
  files: Iterable<FileEvidence>,
  omitted: readonly string[] = [],
  gzip = false,
): Promise<Iterable<Buffer>> {
  const { write }: { write: Writer } = await WRITERS[target]();
  const zlib = gzip ? await import("node:zlib") : undefined;
  return batches(write(measurable(files), omitted), (text) => zlib?.gzipSync(text) ?? Buffer.from(text));
}
