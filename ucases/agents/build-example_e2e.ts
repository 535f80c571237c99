import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { BuildReport } from "../../src/model/build-report.ts";
import { lacksChromium, openPage, seriousFaults } from "../support/browser.ts";
import { CLI, REPOSITORY } from "../support/cli.ts";
import { eventsIn } from "../support/engine.ts";
import { commit, git } from "../support/git.ts";
import { piCommand, scriptedModel } from "../support/model-server.ts";
import { scratch, writeTree } from "../support/scratch.ts";
import { startWithPage } from "../support/with-page.ts";

const writes = (path: string, content: string) => [{ tool: "write", input: { path, content } }, { say: "Done." }];
const TIP = "export const withTip = (cents, percent) => cents + Math.round((cents * percent) / 100);\n";
const SPLIT = `export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, (_, at) => share + (at < cents % people ? 1 : 0));
}
`;

/** The builder is a real agent, over the Agent Client Protocol. Like the example's own, it forgets R3 at first. */
async function letPiBuild(root: string) {
  const guard = { oldText: "  const", newText: '  if (people < 1) throw new RangeError("Nobody");\n  const' };
  const model = await scriptedModel([
    { say: "I will look at the tests.", tool: "read", input: { path: "test/acceptance.test.js" } },
    ...writes("src/tip.js", TIP),
    ...writes("src/split.js", SPLIT),
    { tool: "edit", input: { path: "src/split.js", edits: [guard] } },
    { say: "Mended." },
  ]);
  const config = JSON.parse(readFileSync(join(root, "proofline.config.json"), "utf8"));
  config.agents.builder = { acp: piCommand(model.url), family: "pi" };
  writeTree(root, { "proofline.config.json": JSON.stringify(config) });
  return model;
}

describe.skipIf(lacksChromium())("examples/agent-build", () => {
  test("it goes from requirements to gate C on the page, and is killed and resumed once", async () => {
    const folder = scratch();
    cpSync(join(REPOSITORY, "examples/agent-build"), folder, { recursive: true });
    const root = join(folder, "project");
    const model = await letPiBuild(root);
    git(root, "init", "--quiet");
    commit(root);
    const start = () => startWithPage(root, [CLI, "agent", "build", "requirements.md"], join(folder, "printed.txt"));
    const first = await start();
    const { page } = await openPage(first.link);
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const heading = (name: string) => page.getByRole("heading", { name }).waitFor();
    async function annotate(title: string, note: string): Promise<void> {
      await press(`Add a note on passage 1 of ${title}`);
      await page.getByRole("textbox", { name: "Your note" }).fill(note);
      await press("Save note");
      await page.getByRole("listitem").getByText(note).waitFor();
    }

    await heading("Who pays the odd cents");
    await page.getByRole("textbox", { name: "Your answer" }).fill("The first people pay them.");
    await press("Send answer");

    await heading("Gate A");
    await annotate("Design", "Throw no strings");
    await annotate("test/acceptance.test.js", "Is 2299 right?");
    await page.getByLabel("Comment").fill("Keep it small");
    await first.kill();
    await heading("Not connected");
    const second = await start();
    await heading("Waiting for you");
    await press("Approve");

    await heading("Gate B");
    await page.getByText("Not read: only Revise sends a note to the director").waitFor();
    await press("Approve");
    await heading("Gate C");
    await page.getByRole("article", { name: "Diff" }).getByText("throw new RangeError").waitFor();
    expect(await seriousFaults(page)).toEqual([]);
    await page.getByLabel("Comment").fill("Well done");
    await press("Approve");
    await heading("Finished PASS");
    await page.getByText("No prompt followed, so no agent has read it").waitFor();
    await page.getByRole("article", { name: "Result" }).getByText("git merge proofline/build-").waitFor();
    expect(await second.ended).toBe(0);

    const report: BuildReport = JSON.parse(readFileSync(join(root, "reports/proofline/agent/build.json"), "utf8"));
    expect(report.gates).toMatchObject(["A", "B", "C"].map((gate) => ({ gate, answer: "approve", by: "person" })));
    expect(report.gates[0]?.notes).toContain("On test/acceptance.test.js: Is 2299 right?");
    expect(report.gates.at(-1)?.notes).toEqual(["Well done"]);
    expect(report.steps.map(({ repairs }) => repairs)).toEqual([0, 1]);
    const events = eventsIn(root);
    expect(events.filter(({ type }) => type === "resume")).toHaveLength(1);
    const prompts = events.filter(({ type }) => type === "prompt");
    expect(new Set(prompts.map(({ key }) => key)).size, "no task is given twice").toBe(prompts.length);
    const toBuilder = prompts.filter(({ agent }) => agent === "builder").map(({ text }) => String(text));
    for (const note of ["Throw no strings", "Keep it small"]) expect(toBuilder[0]?.split(note)).toHaveLength(2);
    expect(JSON.stringify(prompts.filter(({ agent }) => agent !== "director"))).not.toContain("2299");
    expect(JSON.stringify(model.requests[1]?.at(-1))).toContain("ENOENT");
    expect(JSON.stringify(model.requests[5])).toContain("R3 is not met");
  });
});
