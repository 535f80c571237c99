// Go's own cover tool cuts a file into blocks, so the lines are those of `go test -cover`. Only the counters are ours.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashText } from "../../../model/hash.ts";
import { onlyCode } from "../../../source/languages/go-text.ts";
import type { SuiteJob } from "../../runner.ts";
import { askGo } from "../toolchain.ts";
import type { Module } from "./packages.ts";

export interface Block {
  line: number;
  /** Before `line` for a block with no statement, such as an empty body. */
  endLine: number;
}

export interface Instrumented {
  /** From the root. */
  path: string;
  /** Its name in the logs. The same in every run and checkout, so that Go's build cache holds. */
  id: string;
  source: string;
  /** With its probes, and no line more. */
  text: string;
  blocks: Block[];
}

/** A file, cut where its imports end. */
interface Parts {
  path: string;
  source: string;
  head: string;
  body: string;
}

const BATCH = 200;
const SEAM = "\n// __plSeam\n";
const COUNTER = /__plCover\.Count\[(\d+)\] = 1/g;

export const idOf = (path: string): string => hashText(path).slice(0, 12);

function blocksIn(table: string): Block[] {
  const statements = [...table.matchAll(/^\s*(\d+), \/\/ \d+/gm)].map(([, count]) => Number(count));
  return [...table.matchAll(/^\s*(\d+), (\d+), (0x\w+|0), \/\/ \[/gm)].map(([, start, end, columns], at) => {
    const line = Number(start);
    // A block's end is exclusive, so one that ends in column 1 has nothing on that line.
    const endLine = Math.max(line, Number(end) - (Number(columns) >>> 16 === 1 ? 1 : 0));
    return { line, endLine: statements[at] === 0 ? line - 1 : endLine };
  });
}

function partsOf(root: string, path: string): Parts {
  const source = readFileSync(join(root, path), "utf8");
  const first = onlyCode(source).search(/(?<![\p{L}\p{N}_])(func|var|const|type)(?![\p{L}\p{N}_])/u);
  const head = first < 0 ? source : source.slice(0, first);
  return { path, source, head, body: source.slice(head.length) };
}

const breaksIn = (text: string): number => text.split("\n").length - 1;

/** Older versions of the tool follow a `//line` directive, and would give the lines of some other file. */
const bodiesOf = (files: Parts[]): string[] => files.map(({ body }) => body.replace(/^\/\/line /gm, "//__plLine "));

function withCounters(
  { path, source, head }: Parts,
  body: string,
  blocks: Block[],
  first: number,
  module: Module,
): Instrumented {
  const id = idOf(path);
  const probed = body.replaceAll("//__plLine ", "//line ").replace(COUNTER, (_, number) => {
    const counter = `__pl${id}[${Number(number) - first}]`;
    return module.hasRaceDetector ? `__plHit(&${counter})` : `${counter} = 1`;
  });
  return { path, id, source, text: `${head}${probed}\n`, blocks };
}

/** The declaration of a file's counters. A literal is filled in by the linker, so it is there before any initialiser runs. */
export function countersOf({ id, blocks }: Instrumented): string {
  return `var __pl${id} = []uint8{${blocks.length}: 0}\nvar _ = __plRegister("${id}", &__pl${id})\n`;
}

/**
 * The tool takes one file, and starting it costs more than its work. It only parses, so it is given the declarations of
 * many files as one. A file that it cannot parse is left out: building it will say why.
 */
async function instrumentTogether(files: Parts[], work: string, module: Module): Promise<Instrumented[]> {
  const joined = join(mkdtempSync(join(work, "cover-")), "joined.go");
  writeFileSync(joined, ["package joined", ...bodiesOf(files)].join(SEAM));
  const args = ["-mode=set", "-var=__plCover", joined];
  const output = await askGo(module.coverTool, args, work).catch(() => "");
  const tableAt = output.lastIndexOf("\nvar __plCover = struct {");
  if (tableAt < 0) {
    if (files.length === 1) return [];
    const halves = [files.slice(0, files.length >> 1), files.slice(files.length >> 1)];
    return (await Promise.all(halves.map((half) => instrumentTogether(half, work, module)))).flat();
  }
  const all = blocksIn(output.slice(tableAt));
  const [, ...bodies] = output.slice(0, tableAt).split(SEAM);
  let firstBlock = 0;
  let linesAbove = 0;
  return files.map((file, at) => {
    const body = bodies[at] ?? "";
    linesAbove += breaksIn(SEAM);
    const shift = breaksIn(file.head) - linesAbove;
    const own = all.slice(firstBlock, firstBlock + (body.match(COUNTER)?.length ?? 0));
    const blocks = own.map(({ line, endLine }) => ({ line: line + shift, endLine: endLine + shift }));
    const instrumented = withCounters(file, body, blocks, firstBlock, module);
    firstBlock += blocks.length;
    linesAbove += breaksIn(file.body);
    return instrumented;
  });
}

/** By path: every file of the module's packages, and of the project's others that they import. */
export async function instrumentModule({ root, work }: SuiteJob, module: Module): Promise<Map<string, Instrumented>> {
  const files = module.packages.flatMap(({ code }) => code.map((path) => partsOf(root, path)));
  const done: Instrumented[] = [];
  for (let at = 0; at < files.length; at += BATCH) {
    done.push(...(await instrumentTogether(files.slice(at, at + BATCH), work, module)));
  }
  return new Map(done.map((file) => [file.path, file]));
}
