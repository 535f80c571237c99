// Cobertura XML by coverage-04.dtd: a package for each folder, and a class for each file.
import { posix } from "node:path";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { unpack } from "../../model/int-set.ts";
import { groupBy } from "../../model/lists.ts";
import { countsOf, functionsOf } from "./writer.ts";

/** XML 1.0 has no way to write most control characters. */
function escaped(text: string): string {
  return text
    .replace(/[&<>"\t\r\n]/g, (each) => `&#${each.charCodeAt(0)};`)
    .replace(/[^ -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, "?");
}

const branchesOf = (file: FileEvidence): FileEvidence["branches"] => (file.listed ? file.branches : []);

function totalsOf(files: readonly FileEvidence[]) {
  const sum = (count: (file: FileEvidence) => number): number => files.reduce((total, file) => total + count(file), 0);
  const lines = sum((file) => unpack(file.lines).length);
  const covered = sum((file) => unpack(file.covered).length);
  const branches = sum((file) => branchesOf(file).length);
  const taken = sum((file) => branchesOf(file).filter((branch) => branch.taken).length);
  // The DTD demands a rate also for 0/0. Rounding down keeps a miss from reading as 100%.
  const rate = (hit: number, total: number): number => (total === 0 ? 0 : Math.floor((hit / total) * 10_000) / 10_000);
  const rates = `line-rate="${rate(covered, lines)}" branch-rate="${rate(taken, branches)}" complexity="0"`;
  return { lines, covered, branches, taken, rates };
}

function classOf(file: FileEvidence): string {
  const counts = new Map(countsOf(file).map(({ line, count }) => [line, count]));
  const methods = functionsOf(file).map(({ name, line, executed }) => {
    // Readers count a method's lines as the file's, so it gets one that the file has, with the same count.
    const shown = [0, 1, 2, 3].map((step) => line + step).find((each) => counts.get(each) === Number(executed));
    const rates = `line-rate="${Number(executed)}" branch-rate="0" complexity="0"`;
    const lines = shown ? `<line number="${shown}" hits="${Number(executed)}"/>` : "";
    return `<method name="${escaped(name)}" signature="" ${rates}><lines>${lines}</lines></method>\n`;
  });
  const branches = groupBy(branchesOf(file), ({ line }) => line);
  const lines = [...counts].map(([line, count]) => {
    const arms = branches.get(line);
    if (!arms) return `<line number="${line}" hits="${count}" branch="false"/>\n`;
    const taken = arms.filter((arm) => arm.taken).length;
    const conditions = `${Math.floor((taken / arms.length) * 100)}% (${taken}/${arms.length})`;
    return `<line number="${line}" hits="${count}" branch="true" condition-coverage="${conditions}"/>\n`;
  });
  const names = `name="${escaped(posix.basename(file.path))}" filename="${escaped(file.path)}"`;
  return `<class ${names} ${totalsOf([file]).rates}>\n<methods>\n${methods.join("")}</methods>\n<lines>\n${lines.join("")}</lines>\n</class>\n`;
}

export function* write(given: Iterable<FileEvidence>, omitted: readonly string[]): Iterable<string> {
  // The totals stand above the files, so this writer holds them all.
  const files = [...given];
  const { lines, covered, branches, taken, rates } = totalsOf(files);
  const counts = `lines-covered="${covered}" lines-valid="${lines}" branches-covered="${taken}" branches-valid="${branches}"`;
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  for (const each of omitted) yield `<!-- ${escaped(each).replace(/-(?=-)/g, "- ")} -->\n`;
  yield `<coverage ${rates} ${counts} version="proofline" timestamp="${Date.now()}">\n`;
  yield "<sources><source>.</source></sources>\n<packages>\n";
  for (const [folder, inFolder] of groupBy(files, ({ path }) => posix.dirname(path))) {
    yield `<package name="${escaped(folder.replaceAll("/", "."))}" ${totalsOf(inFolder).rates}>\n<classes>\n`;
    for (const file of inFolder) yield classOf(file);
    yield "</classes>\n</package>\n";
  }
  yield "</packages>\n</coverage>\n";
}
