import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { encodeEvidence } from "../../src/formats/evidence-file.ts";
import { lacksChromium, openPage, seriousFaults } from "../support/browser.ts";
import { reportOf } from "../support/cli.ts";
import { scratch, writeTree } from "../support/scratch.ts";
import { CART, shopEvidence } from "../support/shop.ts";

async function mark(page, button, choice: string, note: string) {
  await button.click();
  await page.getByRole("radio", { name: choice }).check();
  await page.getByRole("textbox", { name: "Note" }).fill(note);
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test.skipIf(lacksChromium())(
  "marks stay in the browser, travel in the project's file, and change no fact",
  async () => {
    const root = scratch({ "evidence.json.gz": encodeEvidence(shopEvidence()) });
    const url = pathToFileURL(join(root, "reports/proofline/index.html")).href;
    const before = await reportOf(root, ["report", "evidence.json.gz"]);

    const { page, problems } = await openPage(url);
    await mark(
      page,
      page.getByRole("button", { name: "Mark this finding" }).first(),
      "False alarm",
      "a worked example",
    );
    await page.goto(`${url}#/overview`);
    await expect.poll(() => page.locator(".tabs [aria-current]").innerText(), { timeout: 60_000 }).toBe("Overview");
    expect([await page.locator("#overview").isVisible(), await page.locator("#view").innerText()]).toEqual([true, ""]);
    await page.goto(`${url}#/file/src/cart.ts?line=9`);
    await mark(page, page.getByRole("button", { name: "Mark this line" }), "Needs a test", "big carts");
    await page.goto(`${url}#/functions?q=discount`);
    await mark(page, page.getByRole("button", { name: "Mark this function" }), "Agree", "<b>untested</b>");
    await page.goto(`${url}#/tests?q=abroad`);
    await mark(page, page.getByRole("button", { name: "Mark this test" }), "Needs a test", "");
    await page.goto(`${url}#/marks`);
    await page.reload();
    await page.getByText("<b>untested</b>", { exact: true }).waitFor();
    await expect
      .poll(() => page.getByRole("textbox", { name: "Prompt" }).inputValue(), { timeout: 60_000 })
      .toMatch(/src\/cart\.ts:9\n.*"sum -= 10;"/);
    expect(await seriousFaults(page)).toEqual([]);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Export JSON" }).click(),
    ]);
    writeTree(root, { [download.suggestedFilename()]: readFileSync(await download.path()) });
    expect((await reportOf(root, ["report", "evidence.json.gz"])).report).toEqual(before.report);

    // Another reader, with nothing in their browser, opens a later report: lines have moved, and discount has changed.
    writeTree(root, {
      "evidence.json.gz": encodeEvidence(shopEvidence(`// Prices.\n\n${CART.replace("0.9", "0.8")}`)),
    });
    await reportOf(root, ["report", "evidence.json.gz"]);
    const later = await openPage(`${url}#/marks`);
    const row = (text: string) => later.page.locator("#view li", { hasText: text });
    expect(await row("big carts").innerText()).toMatch(/src\/cart\.ts:11\s+Needs a test\s+big carts/);
    expect(await row("untested").innerText()).toContain("Agree · stale");

    await row("untested").getByRole("button").click();
    expect(await seriousFaults(later.page)).toEqual([]);
    await later.page.getByRole("button", { name: "Remove" }).click();
    await later.page.getByRole("button", { name: "Remove for good" }).click();
    await row("untested").waitFor({ state: "detached" });
    await later.page.reload();
    await row("big carts").waitFor();
    expect(await later.page.locator("#view li").count()).toBe(3);
    expect([...problems, ...later.problems]).toEqual([]);
  },
);
