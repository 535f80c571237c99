import { existsSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { driveAcp } from "../../../../../../../src/agents/engine/drivers/acp/acp.ts";
import type { Call } from "../../../../../../../src/agents/engine/drivers/driver.ts";
import type { Activity } from "../../../../../../../src/agents/engine/events.ts";
import { ACP_AGENT, stillRunning } from "../../../../../../support/engine.ts";
import { scratch } from "../../../../../../support/scratch.ts";

const signal = new AbortController().signal;

async function drive(script: object[], more: Partial<Call> = {}) {
  const cwd = more.cwd ?? scratch();
  const activities: Activity[] = [];
  const said = await driveAcp({
    command: ACP_AGENT,
    prompt: JSON.stringify(script),
    cwd,
    top: cwd,
    mcpServers: [],
    allow: [],
    limits: { signal },
    env: { PATH: process.env.PATH },
    report: (activity) => activities.push(activity),
    ask: async ({ fallback }) => fallback as string,
    ...more,
  });
  const replies = () => said.text.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  return { ...said, activities, replies };
}

test("chunks become whole messages, and a tool call is logged at each change of its status", async () => {
  const tool = { sessionUpdate: "tool_call_update", toolCallId: "1" };
  const { text, failure, activities } = await drive([
    { update: { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: "Hm." } } },
    { say: "I will " },
    { say: "look." },
    { update: { ...tool, sessionUpdate: "tool_call", title: "ls", kind: "execute", status: "pending" } },
    { update: { ...tool, rawInput: { command: "ls" } } },
    { update: { ...tool, status: "completed", rawOutput: "a.js" } },
    { say: "Done." },
  ]);
  expect({ text, failure }).toEqual({ text: "I will look.\n\nDone.", failure: undefined });
  expect(activities).toMatchObject([
    { kind: "thought", text: "Hm." },
    { kind: "text", text: "I will look." },
    { type: "tool", title: "ls", status: "pending" },
    { type: "tool", title: "ls", status: "completed", input: '{"command":"ls"}', output: "a.js" },
    { kind: "text", text: "Done." },
  ]);
});

test("files are read and written in the workspace, and by no path or link outside it", async () => {
  const outside = scratch({ "secret.txt": "secret", "lent.js": "lent", "deep/file": "" });
  const cwd = scratch({ "a.txt": "1\n2\n3\n" });
  symlinkSync(join(outside, "deep"), join(cwd, "folder"));
  symlinkSync(join(outside, "secret.txt"), join(cwd, "file"));
  symlinkSync(join(outside, "new.txt"), join(cwd, "dangling"));
  linkSync(join(outside, "lent.js"), join(cwd, "hard.js"));
  const ways = ["folder/new.txt", "folder/../new.txt", "absent/../folder/new.txt", "file", "dangling", "hard.js"];
  const writes = [join(outside, "new.txt"), ...ways.map((way) => `${cwd}/${way}`)];
  const reads = [join(outside, "secret.txt"), `${cwd}/file`, `${cwd}/folder/../secret.txt`];
  const { replies } = await drive(
    [
      { read: { path: join(cwd, "a.txt"), line: 2, limit: 1 } },
      { write: { path: join(cwd, "new/b.txt"), content: "b" } },
      { read: { path: join(cwd, "absent.txt") } },
      ...writes.map((path) => ({ write: { path, content: "x" } })),
      ...reads.map((path) => ({ read: { path } })),
    ],
    { cwd },
  );
  expect(replies()).toEqual([
    { content: "2\n" },
    {},
    { error: expect.stringContaining("not found") },
    ...[...writes, ...reads].map(() => ({ error: expect.stringContaining("outside the workspace") })),
  ]);
  expect(readFileSync(join(cwd, "new/b.txt"), "utf8")).toBe("b");
  expect(["new.txt", "deep/new.txt"].filter((path) => existsSync(join(outside, path)))).toEqual([]);
  expect(["secret.txt", "lent.js"].map((path) => readFileSync(join(outside, path), "utf8"))).toEqual([
    "secret",
    "lent",
  ]);
});

test("with nobody there, only what stays in the workspace or was allowed beforehand is permitted, and only once", async () => {
  const cwd = scratch();
  const outside = scratch();
  const inside = [{ path: join(cwd, "a.js") }];
  const always = [{ kind: "allow_always", optionId: "always", name: "Always" }];
  const cases: [object, string | undefined][] = [
    [{ kind: "edit", locations: inside }, "allow_once"],
    [{ kind: "read", rawInput: { file_path: "a.js" } }, "allow_once"],
    [{ kind: "other", title: "mcp__browser__click" }, "allow_once"],
    [{ kind: "fetch" }, "allow_once"],
    [{ kind: "edit", locations: inside, rawInput: { path: join(outside, "a.js") } }, "reject_once"],
    [{ kind: "edit", rawInput: { path: "~/a.js" } }, "reject_once"],
    [{ kind: "delete" }, "reject_once"],
    [{ kind: "execute", title: "browser_x", locations: inside }, "reject_once"],
    [{ kind: "other", title: "mcp__mail__send" }, "reject_once"],
    [{ kind: "edit", locations: inside, options: always }, undefined],
  ];
  const mcpServers = [{ name: "browser", command: "browse" }];
  const script = cases.map(([permit]) => ({ permit }));
  const { replies } = await drive(script, { cwd, mcpServers, allow: ["fetch"] });
  expect(replies().map(({ outcome }) => outcome.optionId)).toEqual(cases.map(([, chosen]) => chosen));
});

test("a person can permit a command, and the session gets the task's MCP servers", async () => {
  const asked: string[] = [];
  const { replies } = await drive([{ permit: { kind: "execute", title: "npm test" } }, { session: 1 }], {
    mcpServers: [{ name: "browser", command: "browse", env: { A: "1" } }],
    ask: async ({ text }) => (asked.push(text) ? "allow" : ""),
  });
  expect(asked).toEqual(["The agent asks for permission (execute): npm test"]);
  expect(replies()).toMatchObject([
    { outcome: { optionId: "allow_once" } },
    { mcpServers: [{ name: "browser", command: "browse", args: [], env: [{ name: "A", value: "1" }] }] },
  ]);
});

test.each([
  [{ stop: "max_tokens" }, "it ran out of tokens"],
  [{ stop: "refusal" }, "it refused the task"],
  [{ error: { code: -32603, message: "Overloaded" } }, "it answered with an error: Overloaded"],
  [{ crash: 3 }, "it ended with exit 3: out of memory"],
  [{ crash: 0 }, "it ended with exit 0: out of memory"],
])("a turn that ends with %j has failed, whatever was claimed", async (ending, failure) => {
  expect(await drive([{ say: "All done." }, ending])).toMatchObject({ text: "All done.", failure, stop: null });
});

test.each([
  ["auth", /is not signed in.*\n.*Run `scripted login`/],
  ["version", /speaks version 99/],
])("an agent whose greeting fails on %s is the user's to mend", async (ACP_AGENT_GREETING, message) => {
  await expect(drive([], { env: { ACP_AGENT_GREETING } })).rejects.toThrow(message);
});

test.each([
  ["echo hello", /opened no session.*\n.*use --agent/],
  ["cat", /opened no session.*use --agent/],
  ["no-such-agent", /could not be started/],
])("`%s` is refused as no ACP agent", async (command, message) => {
  await expect(drive([], { command })).rejects.toThrow(message);
});

test("an agent that leaves as soon as it has answered is heard to its end", async () => {
  const { text, failure } = await drive([{ deafen: 1 }, { flood: 2000 }]);
  expect([text.length, failure]).toEqual([2000, undefined]);
});

test("a stop cancels the prompt first, and then leaves nothing running", async () => {
  const pids = join(scratch(), "pids");
  const stop = new AbortController();
  const tool = { sessionUpdate: "tool_call", toolCallId: "1", title: "wait" };
  const script = [{ leave: pids }, { update: tool }, { untilCancel: 1 }, { say: "Cancelled." }, { stop: "cancelled" }];
  const said = await drive(script, { limits: { signal: stop.signal }, report: () => stop.abort() });
  expect(said).toMatchObject({ stop: "signal", text: "Cancelled." });
  expect(stillRunning(pids)).toEqual([]);
});

test.each(["stall", "cap"])("an agent that hangs is ended at its %s", async (limit) => {
  expect((await drive([{ hang: 1 }], { limits: { signal, [limit]: 0.05 } })).stop).toBe(limit);
});
