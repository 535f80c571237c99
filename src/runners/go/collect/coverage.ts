// From blocks to lines and functions.
import type { FileEvidence } from "../../../model/file-evidence.ts";
import { pack } from "../../../model/int-set.ts";
import { countBelow } from "../../../model/lists.ts";
import type { Touch } from "../../../model/test-evidence.ts";
import { go } from "../../../source/languages/go.ts";
import type { Language } from "../../../source/languages/language.ts";
import { outline } from "../../../source/outline.ts";
import type { Block, Instrumented } from "./instrument.ts";
import type { Hits, Work } from "./logs.ts";

/** A run has its lines from the blocks. */
const FUNCTIONS_ONLY: Language = { ...go, lines: () => [] };

interface Measured {
  index: number;
  blocks: Block[];
  /** For each block, the index of its function. */
  holders: number[];
}

export interface Coverage {
  /** With nothing run in them yet. */
  files: FileEvidence[];
  /** By id. The project's other code, such as its examples, has probes and is not here. */
  measured: Map<string, Measured>;
}

function linesOf(blocks: Block[], numbers: Iterable<number>): number[] {
  const lines: number[] = [];
  for (const number of numbers) {
    const { line = 1, endLine = 0 } = blocks[number] ?? {};
    for (let each = line; each <= endLine; each++) lines.push(each);
  }
  return lines;
}

const functionsOf = ({ holders }: Measured, numbers: Iterable<number>): number[] =>
  [...numbers].map((number) => holders[number] ?? -1).filter((holder) => holder >= 0);

export async function outlineSources(instrumented: Iterable<Instrumented>, sources: string[]): Promise<Coverage> {
  const coverage: Coverage = { files: [], measured: new Map() };
  const isSource = new Set(sources);
  for (const { path, id, source, blocks } of instrumented) {
    const file = isSource.has(path) ? await outline(path, source, FUNCTIONS_ONLY) : undefined;
    if (!file) continue;
    const starts = file.functions.map(({ line }) => line);
    const holders = blocks.map(({ line }) => {
      const last = countBelow(starts, line + 1) - 1;
      return line <= (file.functions[last]?.endLine ?? 0) ? last : -1;
    });
    coverage.measured.set(id, { index: coverage.files.length, blocks, holders });
    coverage.files.push({ ...file, lines: pack(linesOf(blocks, blocks.keys())) });
  }
  return coverage;
}

export function touchesOf({ measured }: Coverage, hits: Hits): Touch[] {
  const touches = [...hits].flatMap(([id, numbers]): Touch[] => {
    const file = measured.get(id);
    if (!file) return [];
    const lines = pack(linesOf(file.blocks, numbers));
    return [{ file: file.index, lines, functions: pack(functionsOf(file, numbers)), branches: "" }];
  });
  return touches.sort((a, b) => a.file - b.file);
}

/** A file that no test binary holds is not listed, and so is not run. */
export function filesAfter({ files, measured }: Coverage, works: Work[]): FileEvidence[] {
  return [...measured].map(([id, own]) => {
    const file = files[own.index] as FileEvidence;
    const ran = new Set(works.flatMap(({ all }) => [...(all.get(id) ?? [])]));
    const loaded = new Set(works.flatMap(({ loading }) => [...(loading.get(id) ?? [])]));
    const executed = new Set(functionsOf(own, ran));
    const ranOnLoad = new Set(functionsOf(own, loaded));
    return {
      ...file,
      listed: works.some(({ linked }) => linked.has(id)),
      covered: pack(linesOf(own.blocks, ran)),
      loaded: pack(linesOf(own.blocks, loaded)),
      functions: file.functions.map((each, at) => ({
        ...each,
        executed: executed.has(at),
        ranOnLoad: ranOnLoad.has(at),
      })),
    };
  });
}
