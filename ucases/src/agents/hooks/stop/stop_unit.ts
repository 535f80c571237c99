import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readTree, verdictPath } from "../../../../../src/agents/hooks/last-verdict.ts";
import { saveTreeState } from "../../../../../src/agents/hooks/record-verdict.ts";
import { stop as decideStop } from "../../../../../src/agents/hooks/stop.ts";
import { stopEventOf } from "../../../../../src/agents/hooks/stop-event.ts";
import { atomicWrite } from "../../../../../src/system/atomic-write.ts";
import { commit, git, repository } from "../../../../support/git.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

// It starts the built program, so the flow in stop_e2e.ts covers it.
vi.mock("../../../../../src/agents/hooks/tell-softenings.ts", () => ({
  readSoftenings: () => ({}),
  tellSoftenings: () => [],
}));

const stop = (...given: Parameters<typeof stopEventOf>) => decideStop(stopEventOf(...given));
const entry = (type: string, content: unknown, more = {}) => ({ type, message: { role: type, content }, ...more });
const prompt = entry("user", "Go on.");
const says = (text: string, more = {}) => entry("assistant", [{ type: "text", text }], more);
const uses = (name: string, input: object, result = {}, more = {}) => [
  entry("assistant", [{ type: "tool_use", id: name, name, input }], more),
  entry("user", [{ type: "tool_result", tool_use_id: name, content: "ok", ...result }]),
];
const look = uses("Bash", { command: "ps -p 42" });
const wake = uses("ScheduleWakeup", { delaySeconds: 120 });
const running = says("The build is still running.");

function answer(entries: object[], input = {}) {
  const cwd = scratch({ "t.jsonl": `${entries.map((each) => JSON.stringify(each)).join("\n")}\n{"half` });
  return stop({ transcript_path: join(cwd, "t.jsonl"), cwd, ...input }, []);
}

test("a claim of still running needs both a look and a re-check, and tool results do not end the turn", async () => {
  expect(await answer([prompt, ...look, ...wake, running])).toBeUndefined();
  expect(await answer([prompt, ...look, running])).toMatch(/lacks a scheduled re-check/);
  expect(await answer([prompt, ...wake, running])).toMatch(/lacks a fresh look/);
  expect(await answer([...look, ...wake, prompt, running])).toMatch(/look.* and a scheduled/);
});

test("a background wait is a re-check, and a promise is not", async () => {
  const waits = uses("Bash", { command: "sleep 60; tail build.log", run_in_background: true });
  expect(await answer([prompt, ...look, ...waits, running])).toBeUndefined();
  expect(await answer([prompt, ...waits, running])).toMatch(/fresh look/);
  expect(await answer([prompt, ...look, says("It is still running. I will check in 5 minutes.")])).toMatch(/re-check/);
  expect(await answer([prompt, ...look, ...wake, running], { session_crons: [], background_tasks: [] })).toMatch(
    /re-check/,
  );
});

test("a look that failed, is old, or is only talked of does not count", async () => {
  const old = uses("Bash", { command: "ps" }, {}, { timestamp: "2026-01-01T10:00:00Z" });
  const late = says("Still running.", { timestamp: "2026-01-01T11:00:00Z" });
  expect(await answer([prompt, ...old, ...wake, late])).toMatch(/fresh look/);
  expect(
    await answer([prompt, ...uses("Bash", { command: "ps -p 42" }, { is_error: true }), ...wake, running]),
  ).toMatch(/look/);
  expect(await answer([prompt, ...uses("Bash", { command: "echo 'x; ps -p 42'" }), ...wake, running])).toMatch(/look/);
});

test("a huge tool result does not hide the rest of the turn", async () => {
  const huge = uses("Read", { file_path: "a" }, { content: "é".repeat(1_500_000) });
  expect(await answer([prompt, ...look, ...huge, ...wake, running])).toBeUndefined();
});

test("only the final message counts, from the input where it is given, and never twice", async () => {
  expect(await answer([prompt, says("All tests pass."), ...look, says("Done.")])).toBeUndefined();
  expect(await answer([prompt, says("All tests pass."), says("Done.")])).toMatch(/no run/);
  expect(await answer([prompt, says("Done.")], { last_assistant_message: "All tests pass." })).toMatch(/no run/);
  expect(await answer([prompt, says("All tests pass.")], { stop_hook_active: true })).toBeUndefined();
});

test.each([repository, scratch])("a PASS holds for the tree that it was about, and no other (%#)", async (make) => {
  const root = make({ "src/a.js": "1", "b.js": "2" });
  const record = (verdict: string) =>
    atomicWrite(verdictPath(root), JSON.stringify({ verdict, outputs: ["out"], ...saveTreeState(root, ["out"]) }));
  const claim = () => stop({ last_assistant_message: "The tests pass.", cwd: join(root, "src") }, []);
  writeTree(root, { "src/a.js": "uncommitted" });
  record("PASS");
  writeTree(root, { "out/report.json": "{}" });
  if (make === repository) commit(root);
  expect(await claim()).toBeUndefined();
  writeTree(root, { "src/a.js": "edited" });
  expect(await claim()).toMatch(/src\/a.js changed after the last PASS/);
  writeTree(root, { "src/a.js": "uncommitted", "new.js": "" });
  expect(await claim()).toMatch(/new.js changed/);
  record("PASS");
  rmSync(join(root, "b.js"));
  expect(await claim()).toMatch(/b.js changed/);
  record("FAIL");
  expect(await claim()).toMatch(/the last verdict is FAIL/);
});

test("touching a file, converted line endings and an ignored file leave a PASS, and an edit of the same size ends it", async () => {
  const root = repository({ ".gitignore": "*.log\n", "src/a.js": "1\n" });
  git(root, "config", "core.autocrlf", "true");
  commit(root, { "src/windows.js": "1\r\n" });
  atomicWrite(verdictPath(root), JSON.stringify({ verdict: "PASS", outputs: [], ...saveTreeState(root, []) }));
  const claim = () => stop({ last_assistant_message: "The tests pass.", cwd: root }, []);
  for (const path of ["src", "src/a.js", "src/windows.js"]) {
    utimesSync(join(root, path), 1000, 1000);
    expect(await claim()).toBeUndefined();
  }
  writeTree(root, { "src/debug.log": "" });
  expect(await claim()).toBeUndefined();
  writeTree(root, { "src/windows.js": "2\r\n" });
  expect(await claim()).toMatch(/windows.js changed/);
  writeTree(root, { "src/a.js": "2\n" });
  expect(await claim()).toMatch(/a.js changed/);
});

test("a file put deep in folders that were empty at the PASS ends it", async () => {
  const root = repository({ "a.js": "1" });
  mkdirSync(join(root, "test/unit/cart"), { recursive: true });
  atomicWrite(verdictPath(root), JSON.stringify({ verdict: "PASS", outputs: [], ...saveTreeState(root, []) }));
  writeTree(root, { "test/unit/cart/new.test.js": "" });
  expect(await stop({ last_assistant_message: "The tests pass.", cwd: root }, [])).toMatch(/new.test.js changed/);
});

const recordPass = (root: string) =>
  atomicWrite(verdictPath(root), JSON.stringify({ verdict: "PASS", outputs: [], ...saveTreeState(root, []) }));
const claimIn = (cwd: string) => stop({ last_assistant_message: "The tests pass.", cwd }, []);

test("an edit ends a PASS though it is committed, or git is told to overlook the file", async () => {
  const root = repository({ "a.js": "1", "b.js": "1" });
  git(root, "update-index", "--assume-unchanged", "a.js");
  recordPass(root);
  expect(await claimIn(root)).toBeUndefined();
  writeTree(root, { "a.js": "2" });
  expect(await claimIn(root)).toMatch(/a.js changed/);
  recordPass(root);
  commit(root, { "b.js": "2" });
  expect(await claimIn(root)).toMatch(/b.js changed/);
});

test("undoing an uncommitted edit or removal ends a PASS, and a replaced copy of the index voids it", async () => {
  const root = repository({ "a.js": "1", "b.js": "1" });
  writeTree(root, { "a.js": "2" });
  rmSync(join(root, "b.js"));
  for (const path of ["a.js", "b.js"]) {
    recordPass(root);
    expect(await claimIn(root)).toBeUndefined();
    git(root, "checkout", "--", path);
    expect(await claimIn(root)).toContain(`${path} changed`);
  }
  saveTreeState(root, []);
  expect(await claimIn(root)).toMatch(/no run/);
});

test("a verdict that lists every file, as the first release wrote it, still holds until an edit", async () => {
  const root = repository({ "a.js": "1" });
  atomicWrite(verdictPath(root), JSON.stringify({ verdict: "PASS", outputs: [], tree: readTree(root, []) }));
  expect(await claimIn(root)).toBeUndefined();
  expect(await claimIn(writeTree(root, { "a.js": "2" }))).toMatch(/a.js changed/);
});

test("a listed background task backs still running, unless it has ended or is the subagent itself", async () => {
  const listing = (task: object, more = {}) => answer([prompt, running], { background_tasks: [task], ...more });
  expect(await listing({ type: "shell", status: "running" })).toBeUndefined();
  expect(await listing({ type: "shell", status: "completed" })).toMatch(/lacks/);
  const asSubagent = { hook_event_name: "SubagentStop", last_assistant_message: "It is still running." };
  expect(await listing({ type: "subagent", status: "running" }, asSubagent)).toMatch(/lacks a fresh look/);
});

test("a subagent is judged by its own transcript, and by the report that it hands back", async () => {
  const asSubagent = (entries: object[]) => {
    const cwd = scratch({
      "t.jsonl": entries.map((each) => JSON.stringify({ ...each, isSidechain: true })).join("\n"),
    });
    return answer([prompt, ...look, ...wake], {
      hook_event_name: "SubagentStop",
      agent_transcript_path: join(cwd, "t.jsonl"),
    });
  };
  expect(await asSubagent([prompt, ...look, running])).toBeUndefined();
  expect(await asSubagent([prompt, running])).toMatch(/fresh look/);
  expect(
    await asSubagent([prompt, ...uses("SubagentHandback", { message: "All tests pass." }), says("Done.")]),
  ).toMatch(/no run/);
});

const ran = (command: string, result = {}) => uses("Bash", { command }, result);
const ONE_FILE = "npx vitest run test/cart.test.js";

test.each<[string, object[], boolean]>([
  ["a run of it", ran(ONE_FILE), true],
  ["a piped run that shows a pass", ran(`cd . && ${ONE_FILE} 2>&1 | tail`, { content: "Tests 3 passed" }), true],
  ["a run after an edit", [...uses("Edit", {}), ...ran("npm test -- test/cart.test.js"), ...look], true],
  ["a piped run that shows a failure", ran(`${ONE_FILE} | tail`, { content: "1 failed | 2 passed" }), false],
  ["a run that failed", ran(ONE_FILE, { is_error: true }), false],
  ["a run whose exit code is dropped", ran(`${ONE_FILE} || true`), false],
  ["a run before an edit", [...ran(ONE_FILE), ...uses("Edit", {})], false],
  ["a run of one of its tests", ran(`${ONE_FILE} -t adds`), false],
  ["a run of another file", ran("npx vitest run test/tax.test.js"), false],
  ["talk of a run", ran(`echo ${ONE_FILE}`), false],
])("a claim about one file, after %s", async (_, calls, isAccepted) => {
  expect((await answer([prompt, ...calls, says("The tests in cart.test.js pass.")])) === undefined).toBe(isAccepted);
  expect(await answer([prompt, ...calls, says("The cart tests pass. All tests pass.")])).toMatch(/no run/);
});

test("one file of a folder does not back a claim about the folder", async () => {
  const claim = says("The unit tests pass.");
  expect(await answer([prompt, ...ran("npx jest test/unit/cart.test.js"), claim])).toMatch(/no run/);
  expect(await answer([prompt, ...ran("npx jest test/unit/"), claim])).toBeUndefined();
  expect(await answer([prompt, ...ran("npm run test:unit"), claim])).toBeUndefined();
});
