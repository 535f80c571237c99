// For a runner that we cannot enter: each mutant is written into a copy of the project, and the command runs there.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Combined } from "../../model/combine.ts";
import { unpack } from "../../model/int-set.ts";
import { countBelow } from "../../model/lists.ts";
import { watch } from "../../system/watchdog.ts";
import { applyEdit, type Candidate } from "../candidate.ts";
import type { Engine, Outcome } from "../engine.ts";
import type { Plan } from "../plan.ts";
import { mayReach, touchesOf, type Unit } from "../units.ts";
import type { Reach, Trial } from "../worker/protocol.ts";
import type { Bench } from "./workshop.ts";

/** Installed packages are linked: they are large, and no mutant is written there. */
const LINKED = /^(node_modules|lua_modules|\.luarocks|\.venv|venv)$/;
const ENDLESS = "proofline: the mutant used up its step budget";

/** Lua counts the instructions itself. A million take some milliseconds, so the budget is many times the baseline. */
function withStepBudget(text: string, { milliseconds }: Unit): string {
  const steps = Math.min(2 ** 31 - 1, Math.round(5e7 + 1e6 * milliseconds));
  const end = `function() io.stderr:write("${ENDLESS}") os.exit(1) end`;
  const hook = `if debug and debug.sethook and os.exit then debug.sethook(${end}, "", ${steps}) end; `;
  return text.replace(/^\uFEFF?(#.*\n)?/, (start) => start + hook);
}

function copyProject(root: string, to: string, leftOut: string[]): void {
  const filter = (from: string, target: string): boolean => {
    if (leftOut.includes(from) || basename(from) === ".git") return false;
    if (from === root || !LINKED.test(basename(from))) return true;
    symlinkSync(from, target, "junction");
    return false;
  };
  cpSync(root, to, { recursive: true, verbatimSymlinks: true, filter });
}

/** The mutants on the lines that the baseline saw the test file run. A line that no tool lists goes with the one above. */
function reachOf(facts: Combined, { candidates }: Plan, unit: Unit): Reach {
  const touches = unit.tests.flatMap(({ evidence }) => touchesOf(facts, evidence));
  const files = new Map(
    facts.files.map(({ path, lines, loaded }, index) => {
      const own = touches.filter(({ file }) => file === index).flatMap((touch) => unpack(touch.lines));
      return [path, { lines: unpack(lines), hit: new Set([...own, ...unpack(loaded)]) }];
    }),
  );
  function isReached(candidate: Candidate): boolean {
    const { file, line, holder, operator } = candidate;
    const { lines = [], hit } = files.get(file) ?? {};
    const listed = lines[countBelow(lines, line + 1) - 1] ?? 0;
    if (!holder || operator === "empty-body" || listed <= holder.line) return true;
    return hit?.has(listed) ?? false;
  }
  return candidates.filter((each) => mayReach(unit, each) && isReached(each)).map(({ number }) => [number, 1, 1]);
}

/** `commandFor` gives the shell line that runs one test file. `leftOut` are absolute paths not worth copying. */
export function copyEngine(
  bench: Bench,
  facts: Combined,
  plan: Plan,
  commandFor: (path: string) => string,
  leftOut: string[],
): Engine {
  const { root, folder, signal } = bench;

  async function run(unit: Unit, trial: Trial, milliseconds: number): Promise<Outcome> {
    const copy = join(folder, `copy-${trial.slot}`, basename(root));
    if (!existsSync(copy)) {
      mkdirSync(copy, { recursive: true });
      copyProject(root, copy, [...leftOut, folder]);
    }
    const mutant = plan.candidates[trial.mutant ?? -1];
    const original = mutant && readFileSync(join(root, mutant.file));
    if (mutant) {
      const text = applyEdit(mutant.file, plan.files.get(mutant.file)?.text ?? "", mutant);
      writeFileSync(join(copy, mutant.file), mutant.file.endsWith(".lua") ? withStepBudget(text, unit) : text);
    }
    const options = {
      cwd: copy,
      env: { ...process.env, PWD: copy },
      shell: true,
      cap: milliseconds / 1000,
      grace: 0,
      signal,
    };
    const { code, stop, lastOutput } = await watch(commandFor(unit.path), [], options).done;
    if (mutant && original) writeFileSync(join(copy, mutant.file), original);

    if (stop) return { tests: [], steps: 0, lost: "hung" };
    const reach = trial.survey ? reachOf(facts, plan, unit) : undefined;
    const tests = unit.tests.map(({ key }) => ({ key, reach, outcome: code === 0 ? "passed" : "failed" }) as const);
    return { tests, steps: 0, endless: lastOutput.includes(ENDLESS) };
  }

  return {
    reruns: () => false,
    serial: false,
    groupOf: ({ path }) => path,
    start: async (unit) => ({ run: (trial, milliseconds) => run(unit, trial, milliseconds), close: async () => {} }),
    close: async () => {},
  };
}
