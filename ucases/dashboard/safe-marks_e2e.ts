import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { encodeEvidence } from "../../src/formats/evidence-file.ts";
import { lacksChromium, openPage, seriousFaults } from "../support/browser.ts";
import { reportOf } from "../support/cli.ts";
import { ROUTES, routesEvidence } from "../support/routes.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const FILE = "proofline.judgments.json";
const handler = (path: string) =>
  `on("${path}", (request) => {\n  if (!request.user)\n    return null;\n  if (!request.body)\n    return null;\n  return "${path}";\n});\n`;
/** 700 lines. The handler of /r60 starts on line 421. */
const LONG = Array.from({ length: 100 }, (_, at) => handler(`/r${at}`)).join("");
const TESTS = 'test("renders", () => {\n  const page = `\n<p>\n`;\n  check(page, "below the template");\n});\n';

async function report(root: string, source: string, files = {}, tests = TESTS): Promise<string> {
  const evidence = encodeEvidence(routesEvidence(source, tests));
  writeTree(root, { "package.json": '{"name":"app"}', "evidence.json.gz": evidence, ...files });
  await reportOf(root, ["report", "evidence.json.gz"]);
  return pathToFileURL(join(root, "reports/proofline/index.html")).href;
}

const button = (page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const note = (page) => page.getByRole("textbox", { name: "Note" });
const row = (page, text: string) => page.locator("#view li", { hasText: text });

async function type(page, url: string, kind: string, text: string) {
  await page.goto(url);
  await button(page, `Mark this ${kind}`).first().click();
  await note(page).fill(text);
}

async function mark(page, url: string, kind: string, text: string) {
  await type(page, url, kind, text);
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function openMarks(page, url: string) {
  await page.goto(`${url}#/marks`);
  await page.reload();
}

async function exported(page): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export JSON").click()]);
  return readFileSync(await download.path(), "utf8");
}

describe.skipIf(lacksChromium())("marks on a long file of anonymous handlers", () => {
  test("stay on their subjects, or are unplaced, through edits and a colleague's removal", async () => {
    const root = scratch({});
    const url = await report(root, LONG);
    const { page, problems } = await openPage(url);
    await mark(page, `${url}#/file/${ROUTES}?line=421`, "function", "the old handler");
    await mark(page, `${url}#/file/${ROUTES}?line=430`, "line", "the first guard");
    await mark(page, `${url}#/tests`, "test", "the template");
    await page.getByRole("link", { name: "renders" }).first().click();
    await page.getByText("below the template").waitFor();
    await page.goto(`${url}#/marks`);
    const file = await exported(page);

    // A new handler takes the marked one's position, the marked line goes, and the test's end changes.
    const edited = LONG.replace(handler("/r60"), handler("/pay") + handler("/r60")).replace(
      handler("/r61"),
      handler("/r61").replace("  if (!request.user)\n    return null;\n", ""),
    );
    const colleague = await openPage(`${url}#/marks`);
    await report(root, edited, { [FILE]: file }, TESTS.replace("below", "under"));
    await page.reload();
    await mark(page, `${url}#/file/${ROUTES}?line=421`, "function", "the new handler");
    await page.goto(`${url}#/marks`);
    expect(await row(page, "the new handler").innerText()).toMatch(/on\("\/pay"\)\s+src\/routes\.js:421/);
    expect(await row(page, "the old handler").innerText()).toMatch(/on\("\/r60"\)\s+src\/routes\.js:428/);
    expect(await row(page, "the first guard").innerText()).toMatch(/unplaced.*line 430: return null;/s);
    expect(await row(page, "the template").innerText()).toContain("stale");

    await page.goto(`${url}#/file/${ROUTES}?line=436`);
    await button(page, "Mark this line").click();
    await page.getByText("Move an unplaced mark here").click();
    await button(page, "Move here").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await colleague.page.reload();
    await row(colleague.page, "the old handler").getByRole("button").click();
    await button(colleague.page, "Remove").last().click();
    await button(colleague.page, "Remove for good").click();
    await row(colleague.page, "the old handler").waitFor({ state: "detached" });
    await report(root, edited, { [FILE]: await exported(colleague.page) });
    await openMarks(page, url);
    const { judgments } = JSON.parse(await exported(page));
    expect(judgments.map(({ note, subject }) => `${note} ${subject.line}`).sort()).toEqual([
      "the first guard 436",
      "the new handler 421",
      "the template 1",
    ]);
    expect([...problems, ...colleague.problems]).toEqual([]);
  });

  test("are not lost to a closed dialog, another tab, another project, a damaged file or a full browser", async () => {
    const [url, other] = await Promise.all([
      report(scratch({}), LONG),
      report(scratch({}), LONG, { [FILE]: '{"format":' }),
    ]);
    const at = `${url}#/file/${ROUTES}?line=426`;
    const { page, problems } = await openPage(url);
    await type(page, at, "line", "half typed");
    await page.mouse.click(2, 2);
    expect(await note(page).inputValue()).toBe("half typed");
    await page.keyboard.press("Escape");
    await button(page, "Mark this line: draft").click();
    await note(page).pressSequentially("!");
    await page.goBack();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await openMarks(page, url);
    await row(page, "half typed").getByRole("button", { name: "Continue" }).click();
    const typed = await note(page).inputValue();
    expect(typed.replace("!", "")).toBe("half typed");
    expect(typed).toContain("!");

    const tab = await page.context().newPage();
    await tab.goto(at);
    await button(tab, "Mark this line: draft").click();
    await note(tab).fill("from the other tab");
    await button(tab, "Save").click();
    await row(page, "from the other tab").getByRole("button", { name: "Needs a test" }).waitFor();
    await button(page, "Save").click();
    await button(page, "Save mine, and quote theirs").click();
    await tab.goto(`${url}#/marks`);
    await row(tab, "half typed").getByRole("button", { name: "Needs a test" }).waitFor();
    expect(await row(tab, "half typed").first().innerText()).toContain("from the other tab");

    await page.goto(other);
    await page.getByRole("alert").getByText(`${FILE} is not JSON`).waitFor();
    await page.getByRole("link", { name: "Go to Marks" }).click();
    await page.getByText("No mark could be read").waitFor();
    expect([await button(page, "Export JSON").isDisabled(), await row(page, "half typed").count()]).toEqual([true, 0]);
    expect(await seriousFaults(page)).toEqual([]);

    await tab.evaluate(`for (let size = 1 << 22, n = 0; size >= 1; ) {
      try { localStorage.setItem("x" + n++, "x".repeat(size)); } catch { size >>= 1; }
    }`);
    await mark(tab, `${url}#/file/${ROUTES}?line=692`, "line", "no room");
    await tab.getByRole("alert").getByText("This browser will not store marks").waitFor();
    const [asked] = await Promise.all([tab.waitForEvent("dialog"), tab.close({ runBeforeUnload: true })]);
    await asked.dismiss();
    await tab.getByRole("link", { name: "Go to Marks" }).click();
    expect([asked.type(), JSON.parse(await exported(tab)).judgments.length, problems]).toEqual(["beforeunload", 2, []]);
  });
});
