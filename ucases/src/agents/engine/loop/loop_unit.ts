import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Loop, loop } from "../../../../../src/agents/engine/loop.ts";
import { withRun } from "../../../../../src/agents/engine/run.ts";
import { eventsIn, runOptions } from "../../../../support/engine.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

/** The gate's fact is how many files have changed, and it wants two. */
async function play(more: Pick<Loop<number>, "rounds" | "prompt" | "isFinal">) {
  const root = scratch();
  const outcome = await withRun(runOptions(root), (run) =>
    run.inWorkspace({}, (workspace) =>
      loop<number>(run, "files", {
        agent: "sh",
        workspace,
        async gate() {
          const facts = workspace.changes().length;
          writeTree(workspace.root, { "left-by-the-gate": "" });
          return { passed: facts === 2, facts };
        },
        ...more,
      }),
    ),
  );
  const decisions = eventsIn(root).flatMap(({ decision }) => decision ?? []);
  return { root, passed: outcome.passed, facts: outcome.rounds.map(({ facts }) => facts), decisions };
}

test("the gate's facts go into the next prompt until a round passes, and nothing reaches the project", async () => {
  const { root, ...played } = await play({ rounds: 5, prompt: (earlier) => `touch file${earlier.at(-1)?.facts ?? 0}` });
  expect(played).toEqual({ passed: true, facts: [1, 2], decisions: ["retry", "accept"] });
  expect(existsSync(join(root, "file0"))).toBe(false);
});

test("a claim of success and a crash each use up a round", async () => {
  const prompt = ({ length }: readonly unknown[]) => (length === 0 ? "echo All tests pass" : "touch a b; exit 1");
  const played = await play({ rounds: 2, prompt });
  expect(played).toMatchObject({ passed: false, facts: [0, undefined], decisions: ["retry", "give-up"] });
});

test("final facts end the loop early", async () => {
  expect(await play({ rounds: 5, prompt: () => "", isFinal: () => true })).toMatchObject({ decisions: ["give-up"] });
});
