import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Run, type RunOptions, withRun } from "../../../../../src/agents/engine/run.ts";
import { RunStopped } from "../../../../../src/agents/engine/stopped.ts";
import { ACP_AGENT, eventsIn, runOptions, stillRunning } from "../../../../support/engine.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

/** A recipe with one of each durable call. `did` lists those that were really done. */
function counted(root: string) {
  const calls = join(scratch({ calls: "" }), "calls");
  const note = (word: string) => appendFileSync(calls, `${word}\n`);
  const recipe = (stops: boolean) => (run: Run) =>
    run.inWorkspace({}, async (workspace) => {
      await run.step("plan", () => note("step"));
      const prompt = `echo agent >> ${calls}; printf '\\377' > b.bin; echo more >> a.txt; echo said`;
      const { text } = await run.askAgent("task", { agent: "sh", prompt, workspace });
      const { facts } = await run.gate("task", workspace, async () => {
        note("gate");
        return {
          passed: true,
          facts: ["a.txt", "b.bin"].map((path) => readFileSync(join(workspace.root, path), "latin1")),
        };
      });
      await run.step("review", () => note("review"));
      if (stops) throw new RunStopped("stopped");
      return { text, facts };
    });
  function did(): string {
    const words = readFileSync(calls, "utf8").trim().replaceAll("\n", " ");
    writeTree(join(calls, ".."), { calls: "" });
    return words;
  }
  return {
    did,
    stop: () =>
      expect(withRun(runOptions(root), recipe(true)))
        .rejects.toThrow("stopped")
        .then(did),
    finish: (more?: Partial<RunOptions>) => withRun(runOptions(root, more), recipe(false)),
  };
}

const ALL = "step agent gate review";

function ask(root: string, prompt: string, more?: Partial<RunOptions>) {
  return withRun(runOptions(root, more), (run) =>
    run.inWorkspace({}, async (workspace) => ({
      ...(await run.askAgent("task", { agent: "sh", prompt, workspace })),
      left: workspace.changes(),
    })),
  );
}

test("a stopped run resumes past a torn line without doing anything again, and a finished one starts anew", async () => {
  const root = scratch({ "a.txt": "a\n" });
  const log = join(root, "reports/proofline/agent/events.jsonl");
  const { did, stop, finish } = counted(root);
  expect(await stop()).toBe(ALL);
  appendFileSync(log, '{"type":"end","ru');
  const earlier = readFileSync(log, "utf8");
  expect(await finish()).toEqual({ text: "said\n", facts: ["a\nmore\n", "\xff"] });
  expect(did()).toBe("");
  await finish();
  expect(did()).toBe(ALL);
  expect(readFileSync(log, "utf8").startsWith(`${earlier}\n{"type":"resume"`)).toBe(true);
});

test.each([{ fresh: true }, { inputs: ["other"] }, { agents: { sh: { command: "sh -e" } } }])(
  "a stopped run is not resumed with %j",
  async (more) => {
    const { did, stop, finish } = counted(scratch({ "a.txt": "a\n" }));
    await stop();
    await finish(more);
    expect(did()).toBe(ALL);
  },
);

test.each([
  ["other.txt", "gate"],
  ["a.txt", "agent gate review"],
])("after an edit of %s, a resumed run does again only: %s", async (path, again) => {
  const root = scratch({ "a.txt": "a\n" });
  const { did, stop, finish } = counted(root);
  await stop();
  writeTree(root, { [path]: "edited\n" });
  await finish();
  expect(did()).toBe(again);
});

test("a second run in the same folder is refused while the first goes on", async () => {
  const options = runOptions(scratch());
  await withRun(options, () => expect(withRun(options, async () => {})).rejects.toThrow("Another agent run"));
  expect(await withRun(options, async () => "free")).toBe("free");
});

test("a crash fails the task and undoes its changes, and a command that does not exist is refused", async () => {
  const root = scratch({ "a.txt": "a" });
  expect(await ask(root, "rm a.txt; echo done; echo oops >&2; exit 3")).toEqual({
    text: "done\n",
    failure: "it ended with exit 3: oops",
    changes: [],
    left: [],
  });
  expect(await ask(root, "mkfifo pipe")).toMatchObject({ failure: expect.stringContaining("it left pipe"), left: [] });
  await expect(ask(root, "", { agents: { sh: { command: "no-such-agent" } } })).rejects.toThrow("could not be started");
});

test("each named agent gets its own task, with the MCP servers and without the service's token", async () => {
  vi.stubEnv("PROOFLINE_TOKEN", "secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  const agents = { builder: { command: "cat" }, critic: { command: 'echo "$PROOFLINE_TOKEN$PROOFLINE_MCP_CONFIG"' } };
  const mcpServers = [{ name: "browser", command: "browse" }];
  const [built, judged] = await withRun(runOptions(scratch(), { agents }), (run) =>
    run.inWorkspace({ empty: true }, async (workspace) => [
      await run.askAgent("build", { agent: "builder", prompt: "Build it.", workspace }),
      await run.askAgent("judge", { agent: "critic", prompt: "Use it.", workspace, mcpServers }),
    ]),
  );
  expect(built?.text).toBe("Build it.");
  expect(JSON.parse(judged?.text ?? "")).toEqual({ mcpServers: { browser: { type: "stdio", command: "browse" } } });
});

test("a signal stops the run, ends what the agent started, and removes the workspace", async () => {
  const notes = scratch();
  const stop = new AbortController();
  const prompt = `pwd > ${notes}/cwd; sleep 600 & echo $! $$ > ${notes}/new; mv ${notes}/new ${notes}/pids; wait`;
  const asked = ask(scratch(), prompt, { signal: stop.signal });
  await expect.poll(() => existsSync(join(notes, "pids")), { timeout: 20_000 }).toBe(true);
  expect(stillRunning(join(notes, "pids"))).toHaveLength(2);
  stop.abort();
  await expect(asked).rejects.toMatchObject({ stop: "signal" });
  expect(stillRunning(join(notes, "pids"))).toEqual([]);
  expect(existsSync(readFileSync(join(notes, "cwd"), "utf8").trim())).toBe(false);
});

test("the run's cap and an agent's silence stop the run, while a task's cap only fails that task", async () => {
  const limited = (limits: object) => ({ agents: { sh: { command: "sh", ...limits } } });
  await expect(ask(scratch(), "sleep 600", { cap: 0.1 })).rejects.toMatchObject({ stop: "cap" });
  await expect(ask(scratch(), "sleep 600", limited({ stall: 0.05 }))).rejects.toMatchObject({ stop: "stall" });
  expect((await ask(scratch(), "sleep 600", limited({ cap: 0.05 }))).failure).toBe(
    "the time cap of 0.05 s was reached",
  );
});

test("a change outside the workspace fails the run, unless a person says that it was theirs", async () => {
  const root = scratch({ "a.txt": "a" });
  const prompt = `echo x >> ${root}/a.txt`;
  await expect(ask(root, prompt)).rejects.toMatchObject({ verdict: "FAIL", message: expect.stringContaining("a.txt") });
  expect(await ask(root, prompt, { person: async () => ({ answer: "yes" }) })).toMatchObject({ changes: [] });
  const replies = eventsIn(root).filter(({ type }) => type === "reply");
  expect(replies.map(({ by, answer }) => `${by} ${answer}`)).toEqual(["default no", "person yes"]);
});

test("a question with no default waits for a person, whose reply is kept, and listeners hear all that is logged", async () => {
  const root = scratch();
  const heard: unknown[] = [];
  const question = { kind: "gate", text: "Approve?", choices: ["yes", "no"] };
  const recipe = async (run: Run) => [await run.askPerson("a", question), await run.askPerson("b", question)];
  const once = (answer: string) => {
    const replies = [{ answer }];
    return runOptions(root, { person: async () => replies.pop(), listeners: [(event) => heard.push(event)] });
  };
  await expect(withRun(once("yes"), recipe)).rejects.toThrow("it waits for a person: Approve?");
  expect(await withRun(once("no"), recipe)).toEqual([{ answer: "yes" }, { answer: "no" }]);
  expect(heard).toEqual(eventsIn(root));
});

test("an ACP agent that ends its turn with no word and no deed has failed, and a silent command has not", async () => {
  const agents = { sh: { acp: ACP_AGENT } };
  expect((await ask(scratch(), "[]", { agents })).failure).toContain("reach its model");
  expect((await ask(scratch(), '[{ "shell": "echo a > a.txt" }]', { agents })).failure).toBeUndefined();
  expect((await ask(scratch(), "true")).failure).toBeUndefined();
});
