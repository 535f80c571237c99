// Which test files entered which functions of a file or folder.
import { unpack } from "../../src/model/int-set.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import { isUnder } from "../../src/render/folder-tree.ts";
import { counted } from "../../src/render/numbers.ts";
import { labelOf } from "./mermaid-text.ts";
import type { Project } from "./project.ts";

/** `never` joins an owner file that ran to its own function, which it did not enter. */
export const EDGE_KINDS = ["never", "off-target", "owned", "incidental"] as const;

export interface Edge {
  testFile: string;
  to: FunctionReport;
  kind: (typeof EDGE_KINDS)[number];
  /** How many of the file's tests entered the function. */
  tests: number;
}

/** More than these cannot be read as a picture. */
const DRAWN = 30;
const PER_SIDE = 16;

/** The most telling first. */
export function edgesOf(project: Project, path: string): Edge[] {
  const inside = project.functions.map((each) => isUnder(each.file, path));
  const filesWith = (...codes: string[]): Set<string> =>
    new Set(project.findings.filter(({ code }) => codes.includes(code)).map(({ file }) => file));
  const offTarget = filesWith("off-target");
  const accused = filesWith("off-target", "zero-over-zero");
  const edges: Edge[] = [];
  for (const testFile of new Set(project.tests.map((test) => test.file))) {
    const ran = project
      .testsIn(testFile)
      .filter(({ entered, outcome }) => entered !== null && outcome !== "skipped" && outcome !== "no-result");
    const owns = ran[0]?.owns;
    // Where an off-target file went instead is part of its own function's picture.
    const strayed = offTarget.has(testFile) && inside[owns ?? -1];
    const entries = new Map<number, number>();
    for (const test of ran) {
      for (const index of unpack(test.entered ?? "")) {
        if (strayed || inside[index]) entries.set(index, (entries.get(index) ?? 0) + 1);
      }
    }
    // Only a finding shows that all the file did was seen: it may have entered its function in a child process.
    if (owns !== undefined && inside[owns] && !entries.has(owns) && accused.has(testFile)) entries.set(owns, 0);
    for (const [index, tests] of entries) {
      const to = project.functions[index] as FunctionReport;
      const other = offTarget.has(testFile) ? "off-target" : "incidental";
      edges.push({ testFile, to, tests, kind: tests === 0 ? "never" : to.owners.includes(testFile) ? "owned" : other });
    }
  }
  return edges.sort((a, b) => EDGE_KINDS.indexOf(a.kind) - EDGE_KINDS.indexOf(b.kind) || b.tests - a.tests);
}

function arrowOf({ kind, tests }: Edge): string {
  if (kind === "never") return '-. "never entered" .-x';
  if (kind === "incidental") return "-.->";
  return kind === "owned" ? `== "${counted(tests, "test")}" ==>` : '-- "off-target" -->';
}

/** A Mermaid flowchart of the first edges that fit. `links` has each one's kind, by its two nodes' ids. */
export function graphOf(edges: Edge[]): { source: string; drawn: number; links: Map<string, Edge["kind"]> } {
  const from = new Map<string, string>();
  const to = new Map<FunctionReport, string>();
  const drawn: Edge[] = [];
  for (const edge of edges) {
    if (drawn.length === DRAWN) break;
    if ((from.size === PER_SIDE && !from.has(edge.testFile)) || (to.size === PER_SIDE && !to.has(edge.to))) continue;
    // Where not all fit, a function's further incidental edges would only make a thicket.
    if (edges.length > DRAWN && edge.kind === "incidental" && to.has(edge.to)) continue;
    if (!from.has(edge.testFile)) from.set(edge.testFile, `T${from.size}`);
    if (!to.has(edge.to)) to.set(edge.to, `F${to.size}`);
    drawn.push(edge);
  }
  const tail = (path: string, steps: number): string => path.split("/").slice(-steps).join("/");
  const oneFile = new Set(drawn.map((edge) => edge.to.file)).size === 1;
  const lines = [
    ...[...from].map(([path, id]) => `${id}["${labelOf(tail(path, 2))}"]`),
    ...[...to].map(
      ([{ name, file }, id]) => `${id}(["${labelOf(name)}${oneFile ? "" : ` · ${labelOf(tail(file, 1))}`}"])`,
    ),
    ...drawn.map((edge) => `${from.get(edge.testFile)} ${arrowOf(edge)} ${to.get(edge.to)}`),
  ];
  const links = new Map(drawn.map((edge) => [`${from.get(edge.testFile)} ${to.get(edge.to)}`, edge.kind]));
  return { source: ["flowchart LR", ...lines].join("\n  "), drawn: drawn.length, links };
}
