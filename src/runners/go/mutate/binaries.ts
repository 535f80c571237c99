// Builds a package's test binary with one mutant in it, through -overlay. A kill is confirmed by running it twice, and
// several test files may try it, so the latest binaries are kept.
import { mkdtempSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Combined } from "../../../model/combine.ts";
import type { Sandbox } from "../../../mutate/execute/sandbox.ts";
import type { PlannedMutant } from "../../../mutate/plan/mutant.ts";
import type { Plan } from "../../../mutate/plan/plan.ts";
import { parseTree } from "../../../source/tree-sitter.ts";
import { relativePath } from "../../../system/paths.ts";
import { watch } from "../../../system/watchdog.ts";
import { packageNameIn } from "../../../test-syntax/go-tests.ts";
import { type Overlay, writeOverlay, writeTexts } from "../overlay.ts";
import { firstFileIn, probeText } from "../probe-text.ts";
import { askGo } from "../toolchain.ts";

const KEPT = 100;

export interface Binary {
  path: string;
  /** The compiler's words, where there is no binary. */
  errors?: string;
  /** GOFLAGS with which a program that a test builds has the mutant too. */
  flags?: string;
}

interface Looped {
  text: string;
  clause: string;
  /** Where the body of each loop begins. */
  loops: number[];
}

async function readLoops(path: string, text: string): Promise<Looped> {
  const tree = await parseTree(path, text);
  const bodies = tree?.rootNode
    .descendantsOfType("for_statement")
    .flatMap((loop) => loop.childForFieldName("body") ?? []);
  const loops = (bodies ?? []).map(({ startIndex }) => startIndex + 1).sort((a, b) => a - b);
  const clause = tree ? packageNameIn(tree.rootNode) : "";
  tree?.delete();
  return { text, clause, loops };
}

function withSteps({ text, loops }: Looped, from: number, to: number): string {
  const cuts = [from, ...loops.filter((at) => from < at && at <= to)];
  return cuts.map((at, index) => text.slice(at, cuts[index + 1] ?? to)).join("__plStep();");
}

export async function binaryBuilder(
  { root, cwd, env, signal, folder: shared }: Sandbox,
  { facts, plan }: { facts: Combined; plan: Plan },
  buildFlags: string[],
): Promise<(packageFolder: string, mutant: PlannedMutant | undefined) => Promise<Binary>> {
  const folder = mkdtempSync(join(shared, "go-"));
  const files = new Map<string, Looped>();
  const counted = new Map<string, string>();
  for (const { path, listed } of facts.files) {
    const text = listed && path.endsWith(".go") ? plan.files.get(path)?.text : undefined;
    if (text === undefined) continue;
    const file = await readLoops(path, text);
    files.set(path, file);
    if (file.loops.length === 0) continue;
    counted.set(join(root, path), withSteps(file, 0, text.length));
    counted.set(firstFileIn(join(root, dirname(path))), probeText("steps.go", file.clause));
  }
  const unmutated = writeTexts(folder, counted);
  const usersFlags = (await askGo("go", ["env", "GOFLAGS"], cwd, env)).trim();

  /** Without the count of steps, whose file a tool that reads the disk would not find. */
  function flagsFor(own: string, { file: path, start, end, replacement, written }: PlannedMutant): string {
    const { text } = files.get(path) as Looped;
    const mutated = text.slice(0, start) + (written ?? replacement) + text.slice(end);
    const flag = writeOverlay(own, writeTexts(own, [[join(root, path), mutated]]));
    return `${usersFlags} ${/\s/.test(flag) ? `"${flag}"` : flag}`.trim();
  }

  function overlayOf(own: string, { file: path, start, end, replacement, written }: PlannedMutant): Overlay {
    const file = files.get(path) as Looped;
    const text = withSteps(file, 0, start) + (written ?? replacement) + withSteps(file, end, file.text.length);
    return writeTexts(own, [[join(root, path), text]]);
  }

  async function build(packageFolder: string, mutant: PlannedMutant | undefined): Promise<Binary> {
    const own = mkdtempSync(join(folder, "binary-"));
    const path = join(own, process.platform === "win32" ? "package.test.exe" : "package.test");
    const overlay = writeOverlay(own, { ...unmutated, ...(mutant && overlayOf(own, mutant)) });
    // Without its debugging tables a binary links much sooner.
    const args = ["test", "-c", "-o", path, "-ldflags=-w", ...buildFlags, "-vet=off", overlay];
    const options = { cwd, env: { ...process.env, ...env, PWD: cwd }, signal };
    const { code, lastOutput } = await watch("go", [...args, `./${relativePath(cwd, packageFolder)}`], options).done;
    return code === 0 ? { path, flags: mutant && flagsFor(own, mutant) } : { path, errors: lastOutput };
  }

  const binaries = new LRUCache<string, Promise<Binary>>({
    max: KEPT,
    dispose: (binary) => void binary.then(({ path }) => rmSync(dirname(path), { recursive: true, force: true })),
  });
  return (packageFolder, mutant) => {
    const key = `${mutant?.number} ${packageFolder}`;
    const binary = binaries.get(key) ?? build(packageFolder, mutant);
    binaries.set(key, binary);
    return binary;
  };
}
