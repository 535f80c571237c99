import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksChromium, openPage, scrollsSideways, seriousFaults } from "../support/browser.ts";
import { REPOSITORY } from "../support/cli.ts";
import { ACP_AGENT, eventsIn } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";
import { startWithPage } from "../support/with-page.ts";

const DESIGN = `# Cart

Prices are **floats**, and tax &amp; fees come last. See [the rules](https://example.test/rules).

1. Add an item
   - [x] with \`quantity\`
2. Total it

| requirement | test |
|---|---|
| R1 | adds up |

\`\`\`js
const total = (items) => items.reduce((sum, { price, quantity }) => sum + price * quantity, 0); // ${"long".repeat(30)}
\`\`\`

<script>document.title = "ran"</script>

Inline <kbd><img src=x onerror="alert(1)"> and ![a picture](https://example.test/a.png) and [this](javascript:alert(1)).

<!-- a word in secret -->

[unused]: https://example.test "another in secret"
`;

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true }).waitFor();

async function expectSound(page: Page, name: string): Promise<void> {
  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 1280],
    ["light", 375],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    expect(await seriousFaults(page), name).toEqual([]);
    expect(await scrollsSideways(page), name).toBe(false);
  }
  await page.setViewportSize({ width: 1280, height: 900 });
}

describe.skipIf(lacksChromium())("the page of an agent run", () => {
  test("a person annotates, permits, answers and stops, and loses nothing to a reload or to kill -9", async () => {
    const acts = [
      { permit: { kind: "execute", title: "npm install left-pad", rawInput: { command: "npm i left-pad" } } },
    ];
    const root = scratch({ "design.md": DESIGN, "acts.json": JSON.stringify(acts), "a.txt": "" });
    const args = [join(REPOSITORY, "ucases/support/page-recipe.mjs"), `${ACP_AGENT} acts.json`];
    // In the project, where the director would print it if its workspace had a copy.
    const start = () => startWithPage(root, args, join(root, "printed.txt"));
    const first = await start();
    const { page, problems, requests } = await openPage(first.link);
    await heading(page, "Waiting for you");

    const design = page.getByRole("article", { name: "Design" });
    const words = await design.innerText();
    for (const shown of [
      "tax & fees",
      "<script>",
      "<img src=x",
      "![a picture]",
      "a word in secret",
      "another in secret",
    ])
      expect(words).toContain(shown);
    expect(await design.locator("script, img, kbd").count()).toBe(0);
    expect(await design.locator("a").evaluateAll((all) => all.map((a) => a.getAttribute("href")))).toEqual([
      "https://example.test/rules",
    ]);

    expect(await page.getByRole("article", { name: "Deep" }).innerText()).toContain("> > bottom");
    await design.getByText("floats").dblclick();
    const onSelection = page.getByRole("button", { name: "Note on selection" });
    await onSelection.waitFor();
    await page.evaluate(`getSelection().extend(document.querySelector('[aria-label="Deep"] pre').firstChild, 9)`);
    await onSelection.waitFor({ state: "detached" });
    await design.getByText("floats").dblclick();
    await press(page, "Note on selection");
    await page.getByLabel("Your note", { exact: true }).fill("Use whole cents");
    await press(page, "Save note");
    await page.getByRole("button", { name: "Remove" }).waitFor();
    await press(page, "Add a note on passage 6 of Design");
    await page.getByRole("textbox", { name: "Your note" }).fill("R2 has no test");
    await page.getByLabel("Comment").fill("Nearly there");
    await page.getByLabel("Say something").fill("Add no package");
    await expectSound(page, "gate");
    expect(problems).toEqual([]);

    await page.reload();
    await heading(page, "Waiting for you");
    await first.kill();
    await heading(page, "Not connected");
    await press(page, "Say it");
    await page.getByRole("alert").getByText("What you typed is kept").waitFor();
    const second = await start();
    await heading(page, "Waiting for you");
    const other = await page.context().newPage();
    await other.goto(second.link);
    expect(await other.getByLabel("Comment").inputValue()).toBe("Nearly there");
    await press(page, "Say it");
    await page.getByText("Waits for the next prompt").waitFor();
    await press(page, "Approve");

    await other.getByRole("heading", { name: "npm install left-pad" }).waitFor();
    await other.close();
    await page.locator("summary", { hasText: "Given to the builder, with 3 notes" }).click();
    await page.getByText("The person says: R2 has no test").waitFor();
    await expectSound(page, "permission");
    await press(page, "Allow");
    await page.getByLabel("Your answer").fill("Basket");
    await press(page, "Stop the run");
    await heading(page, "Stopped");
    expect(await second.ended).toBe(3);
    expect(second.printed()).toContain("Stopped: a person stopped it.");

    const third = await start();
    await heading(page, "Waiting for you");
    await press(page, "Send answer");
    await heading(page, "Finished");
    await page.getByText("It is called Basket.").waitFor();
    expect(await third.ended).toBe(0);

    const events = eventsIn(root);
    const prompts = events.filter(({ type }) => type === "prompt").map(({ text }) => String(text));
    expect(prompts).toHaveLength(2);
    for (const note of [
      "floats\n```\nIt stands in:\n```quoted\nPrices are floats",
      "Use whole cents",
      "R1\tadds up",
      "R2 has no test",
      "Add no package",
    ])
      expect(prompts[1]?.split(note)).toHaveLength(2);
    expect(events.filter(({ type }) => type === "reply")).toMatchObject([
      { by: "person", answer: "approve", note: "Nearly there", notes: [{ text: "Use whole cents" }, {}] },
      { by: "person", answer: "allow" },
      { by: "person", answer: "Basket" },
    ]);
    // The log has the director's environment and the text files of its workspace.
    const log = readFileSync(join(root, "reports/proofline/agent/events.jsonl"), "utf8");
    expect(log).toContain("PATH=");
    for (const { link } of [first, second, third]) expect(log).not.toContain(new URL(link).hash.slice(1));
    expect(requests.filter((url) => !url.startsWith(new URL(first.link).origin))).toEqual([]);
  });
});
