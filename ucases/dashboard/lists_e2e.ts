import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { RULES } from "../../src/analyse/rules.ts";
import { renderDashboard } from "../../src/render/dashboard.ts";
import { linkTo, linkToFile } from "../../src/render/links.ts";
import { lacksChromium, openPage, seriousFaults } from "../support/browser.ts";
import { scratch } from "../support/scratch.ts";
import { shop } from "../support/shop.ts";

describe.skipIf(lacksChromium())("long lists", () => {
  let url = "";
  beforeAll(async () => {
    const analysis = shop();
    for (let index = 0; index < 30; index++) {
      const name = index === 29 ? `gift \u202Ecard ${"x".repeat(300)}` : `case ${index}`;
      const own = { file: `test/many${index < 10 ? "A" : "B"}.test.ts`, name, assertions: 0 };
      analysis.facts.tests.push({ ...analysis.facts.tests[0], ...own, contacts: ["types"] });
      analysis.report.tests.push({ ...analysis.report.tests[0], ...own });
    }
    const { findings, baseline } = analysis.report;
    const old = { level: "warn", code: "tautology", file: "test/old.test.ts", message: "" } as const;
    baseline.fixedFindings.push(
      { ...old, id: "a", test: "mended", fate: "fixed" },
      { ...old, id: "b", test: "dropped", fate: "deleted" },
    );
    const onTest = { level: "warn", file: "test/manyA.test.ts", test: "case 0" } as const;
    findings.push(...RULES.map(({ code }) => ({ ...onTest, id: code, code, message: `About ${code}.` })));
    findings.push({ ...onTest, id: "lesser", code: "weak-assertion", message: "A lesser one.", outranked: true });
    const folder = scratch({ "index.html": await renderDashboard(analysis, { source: true }) });
    url = pathToFileURL(join(folder, "index.html")).href;
  });

  test("folds a busy line's tests by file, and finds one by a filter", async () => {
    const { page, problems } = await openPage(url + linkToFile("src/cart.ts", 8));
    const panel = page.getByRole("complementary", { name: "Line 8" });
    await panel.getByText("31 in 3 files").waitFor();
    expect(await panel.innerText()).toMatch(/Never true\s+if \(sum > 1000\)/);
    expect(await panel.locator(".runners summary .count").allInnerTexts()).toEqual(["20", "10", "1"]);
    await panel.getByText("test/manyA.test.ts").click();
    await panel.getByRole("link", { name: "case 9" }).waitFor();
    expect(await seriousFaults(page)).toEqual([]);

    await page.keyboard.press("f");
    await page.keyboard.type("gift");
    await expect
      .poll(() => panel.locator(".runners a").allInnerTexts(), { timeout: 60_000 })
      .toEqual([expect.stringMatching(/^gift <U\+202E>card/)]);
    expect(problems).toEqual([]);
  });

  test("keeps the tests' files readable beside a long name, and says why a test of types asserts nothing", async () => {
    const { page } = await openPage(url + linkTo("tests"));
    expect((await page.getByRole("columnheader", { name: "File" }).boundingBox()).width).toBeGreaterThan(200);
    expect(await page.getByText("Checks types").count()).toBe(30);
  });

  test("sorts the lists and the baseline's tables, and keeps the order through a reload", async () => {
    const { page, problems } = await openPage(url);
    const texts = (selector: string) => page.locator(`#view ${selector}`).allInnerTexts();
    for (const [view, heading, first] of [
      ["findings", "Findings", "test/checkout.test.ts"],
      ["mutants", "Mutants", "src/cart.ts 2"],
    ]) {
      await page.goto(url + linkTo(view));
      await page.getByRole("heading", { name: heading, exact: true }).waitFor();
      await page.getByLabel("Sort").selectOption("By file");
      await page.reload();
      await page.getByLabel("Sort").waitFor();
      expect((await texts(".step h2"))[0].replace(/\s+/, " ")).toBe(first);
    }
    await page.goto(url + linkTo("baseline"));
    const tests = page.locator(".card", { has: page.getByRole("heading", { name: "Tests", exact: true }) });
    const names = () => tests.locator("[data-row]").allInnerTexts();
    await tests.getByRole("button", { name: "Name" }).click();
    await tests.locator("[aria-sort=ascending]").waitFor();
    const ascending = await names();
    await tests.getByRole("button", { name: "Name" }).click();
    await page.reload();
    await tests.locator("[aria-sort=descending]").waitFor();
    expect([ascending.length, await names()]).toEqual([2, ascending.toReversed()]);
    expect(problems).toEqual([]);
  });

  test("hides no partly run line, fallen function, deleted fake, finding code or reason for a standing", async () => {
    const { page, problems } = await openPage(url + linkTo("patch"));
    const expectTexts = (selector: string, texts: unknown[]) =>
      expect.poll(() => page.locator(`#view ${selector}`).allTextContents(), { timeout: 60_000 }).toEqual(texts);
    const choose = (name: RegExp) => page.locator(".chips").getByRole("button", { name }).click();
    await choose(/^Partly run/);
    await expectTexts(".line.is-partial .flags", ["Partly run: 1 of 2 branches"]);
    await expectTexts(".line.changed", []);
    await expectTexts("h2", ["src/cart.ts"]);

    await page.goto(url + linkTo("baseline"));
    await expectTexts(".card:has-text('Functions that fell') tbody tr", [
      expect.stringMatching(/^total.*100% of lines83\.3% of lines$/),
    ]);
    await choose(/^Deleted/);
    await expectTexts(".card:has-text('are gone') tbody tr", [expect.stringMatching(/^Deleted.*dropped/)]);

    for (const { code, title } of RULES) {
      await page.evaluate((link) => location.assign(link), linkTo("findings", "", { code, q: "manyA" }));
      await expectTexts("[aria-label='Filter by code'] [aria-pressed=true]", [`${title} 1`]);
    }
    await page.goto(url + linkTo("test", "test/manyA.test.ts", { name: "case 0" }));
    await page.getByText("1 lesser finding").click();
    await page.getByText("A lesser one.").waitFor();

    await page.goto(url + linkTo("tests", "", { show: "excused" }));
    await choose(/^waiver/);
    await expectTexts("tbody .what", [expect.stringMatching(/^takes a long cart.*it only must not hang/)]);
    expect(problems).toEqual([]);
  });

  test("shows how each search result fared", async () => {
    const { page } = await openPage(url);
    await page.keyboard.press("/");
    await page.getByRole("combobox").fill("legacy");
    expect(await page.getByRole("option").first().innerText()).toMatch(/legacy\.ts\s+Not run$/);
  });
});
