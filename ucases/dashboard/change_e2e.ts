import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { analyse } from "../../src/analyse/analyse.ts";
import { encodeEvidence } from "../../src/formats/evidence-file.ts";
import { lockFiles } from "../../src/guard/lock/lock.ts";
import { renderDashboard } from "../../src/render/dashboard.ts";
import { lacksChromium, openPage, scrollsSideways, seriousFaults } from "../support/browser.ts";
import { CLI, execute } from "../support/cli.ts";
import { evidence, source } from "../support/facts.ts";
import { commit, git, repository } from "../support/git.ts";
import { scratch, writeTree } from "../support/scratch.ts";
import { localService, sha } from "../support/service.ts";
import { shop as shopAnalysis } from "../support/shop.ts";

const FEES = "test/it's [fees] $HOME.test.js";
const testsOf = (...cases: [string, string, string][]) =>
  [
    'import assert from "node:assert";\nimport { test } from "node:test";\nimport * as shop from "../src/shop.js";',
    ...cases.map(
      ([name, call, value]) => `test("${name}", () => {\n  assert.strictEqual(shop.${call}, ${value});\n});`,
    ),
    "",
  ].join("\n");
const PADDING = Array.from({ length: 30 }, (_, at) => `// Remark ${at}.`).join("\n");
const OLD_SHOP = `${PADDING}
export function fee(sum) {
  return sum > 100 ? 0 : 5; // OLD_TEXT
}
export function refund(sum) {
  return -sum;
}
`;
const NEW_SHOP = `${PADDING}
export function fee(sum) {
  if (sum < 0) throw new Error("</script><b>negative</b>");
  return sum > 100 ? 1 : 5;
}
export function refund(sum) {
  if (sum === 0) {
    return 0;
  }
  return -sum;
}
export const tip = (sum) => sum / 10;
`;

const OLD_VALUE = "<dt>Before</dt><dd><mark>0</mark>";

/** The page with its packed data opened. */
const unpacked = (html: string) =>
  html +
  [...html.matchAll(/id="chunk-(?!mermaid)[^"]+">([^<]+)/g)]
    .map(([, data]) => gunzipSync(Buffer.from(data, "base64")))
    .join();

describe.skipIf(lacksChromium())("the page of a change", () => {
  let root: string;
  let url: string;
  let stored: Buffer;
  const card = (page, path: string) =>
    page.locator(".changed-file").filter({ has: page.getByRole("button", { name: path, exact: true }) });

  beforeAll(async () => {
    root = repository({
      "package.json": '{"type":"module","scripts":{"test":"node --test"}}',
      "src/shop.js": OLD_SHOP,
      [FEES]: testsOf(
        ["is free when large", "fee(200)", "0"],
        ["refunds", "refund(3)", "-3"],
        ["refunds again", "refund(-40)", "40"],
      ),
      "hidden/exam.test.js": `// HIDDEN_OLD\n${testsOf(["examines", "fee(1)", "5"])}`,
      "docs/old.md": `${PADDING}\n`,
      "docs/gone.md": "Gone.\n",
      "logo.png": "\0a",
      "data.csv": "",
      ".npmrc": "",
    });
    lockFiles(root, ["hidden"], true);
    commit(root);
    git(root, "checkout", "--quiet", "-b", "topic");
    rmSync(join(root, "docs/gone.md"));
    renameSync(join(root, "docs/old.md"), join(root, "docs/new.md"));
    symlinkSync(join(scratch({ key: "LINKED_SECRET" }), "key"), join(root, "docs/link.md"));
    commit(root);
    writeTree(root, {
      "src/shop.js": NEW_SHOP,
      [FEES]: testsOf(
        ["is free when large", "fee(200)", "1"],
        ["refunds", "refund(3)", "-3"],
        ["is five when small", "fee(2)", "5"],
      ),
      "hidden/exam.test.js": `// HIDDEN_NEW\n${testsOf(["examines", "fee(1)", "5"])}`,
      "logo.png": "\0b",
      "data.csv": "1,2,3,4,5,6,7,8,9\n".repeat(20_000),
      ".npmrc": "; TRACKED_SECRET\n",
      "credentials.json": '"UNTRACKED_SECRET"',
    });
    const out = scratch();
    await execute(process.execPath, [CLI, "check", "--strict", "--out", out], { cwd: root });
    url = pathToFileURL(join(out, "index.html")).href;
    stored = readFileSync(join(out, "evidence.json.gz"));
  });

  test("says the answers, the behaviour, the gaps and each function's tests with scripts off", async () => {
    const { page } = await openPage(url, { javaScriptEnabled: false });
    const text = (await page.locator("main").innerText()).replace(/\s+/g, " ");
    expect(text).toMatch(/FAIL The change since main.*Does it pass\? Yes.*Do the new.*What behaviour.*Would a bug/);
    expect(text).toMatch(/is free when large.*The change edits this test.*changed fee\. Before 0 After 1/);
    expect(text).toMatch(/no test ran.*refund src\/shop\.js:37 if \(sum === 0\) \{ return 0;/);
    expect(text).toMatch(
      /no test took 1 fee Never true src\/shop\.js:32 if \(sum < 0\) throw new Error\("<\/script><b>/,
    );
    expect(text).toContain("fee is free when large fails on the old code, and passes on the new");
    expect(text).toContain("tip src/shop.js:41 export const tip");
    expect(text).toMatch(/ask for less.*refunds again.*removed/);
    expect(text).toContain("refund No new or edited test entered it.");
  });

  test("shows every changed file, the facts on its lines, and each function beside its tests", async () => {
    const { page, problems } = await openPage(url);
    const shop = card(page, "src/shop.js");
    const line = (number: number) => shop.locator(`[data-line="${number}"]`);
    expect(await shop.locator(".removed .text").innerText()).toContain("OLD_TEXT");
    expect(await line(32).innerText()).toMatch(/negative<\/b>.*Never true.*Survived/s);
    expect(await line(37).innerText()).toContain("Never ran");
    expect(await line(41).innerText()).toContain("Never ran");
    expect(await line(33).locator(".t-keyword").innerText()).toBe("return");
    const rows = await shop.locator(".its-tests", { hasText: "fee" }).locator("tbody tr").allInnerTexts();
    expect(rows.map((row) => row.replace(/\s+/g, " ").trim())).toEqual([
      "is free when large edited Behaviour changed fails passes",
      "is five when small new passes passes",
    ]);
    expect(await shop.locator(".untested").allInnerTexts()).toEqual([
      "No new or edited test entered it. 1 other test did.",
      "No test entered it.",
    ]);

    const said = {
      "docs/new.md": "Renamed from docs/old.md",
      "docs/gone.md": "Deleted",
      "docs/link.md": "symbolic link",
      "logo.png": "binary",
      "data.csv": "too large",
      ".npmrc": "not kept",
      "credentials.json": "not kept",
      "hidden/exam.test.js": "hidden test",
    };
    for (const [path, words] of Object.entries(said)) expect(await card(page, path).innerText()).toContain(words);
    expect(await page.locator(".changed-file").count()).toBe(Object.keys(said).length + 2);

    await shop.getByRole("button", { name: "28 unchanged lines" }).click();
    expect(await line(9).innerText()).toContain("Remark 8.");
    await line(33).getByRole("button", { name: "Line 33" }).click();
    expect(await line(33).getByRole("complementary").innerText()).toMatch(/is free when large.*is five when small/s);
    expect(await seriousFaults(page)).toEqual([]);
    await page.setViewportSize({ width: 375, height: 700 });
    expect(await scrollsSideways(page)).toBe(false);
    await page.getByRole("link", { name: "Overview", exact: true }).click();
    await page.getByRole("heading", { name: "Project map" }).waitFor();
    expect(problems).toEqual([]);
  });

  test("exports the marks as a prompt, and as an --accept list that check takes from a shell", async () => {
    const { page } = await openPage(url, { permissions: ["clipboard-read", "clipboard-write"] });
    async function mark(button, note: string, choice?: string) {
      await button.click();
      if (choice) await page.getByRole("radio", { name: choice }).check();
      await page.getByRole("textbox", { name: "Note" }).fill(note);
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
    async function copied(name: string) {
      await page.getByRole("button", { name }).click();
      return page.evaluate("navigator.clipboard.readText()");
    }
    const shop = card(page, "src/shop.js");
    await shop.locator(".idle").first().hover();
    await mark(shop.locator(".idle .mark").first(), "try zero");
    await mark(shop.locator(".removed .mark"), "why did it go");
    const concern = (hasText: string) => page.locator(".concerns li", { hasText }).locator(".mark");
    await mark(concern("is free when large"), "this is not meant");
    expect(await concern("is free when large").innerText()).toBe("Comment");
    await mark(concern("is free when large"), "", "Accept");
    await mark(concern("hidden/exam.test.js"), "", "Accept");
    await page.getByText("is left out until you accept its 1 other change too").waitFor();
    await page.getByRole("button", { name: "Accept 1 unmarked change" }).click();
    await page.getByText("5 marks").waitFor();
    const prompt = await copied("Copy as a prompt");
    for (const part of ["src/shop.js:37", "try zero", "OLD_TEXT", "why did it go"]) expect(prompt).toContain(part);

    const flag = await copied("Copy the --accept list");
    const pasted = await execute("sh", ["-c", `"$0" "$1" check --strict --no-mutants ${flag}`, process.execPath, CLI], {
      cwd: root,
    });
    const report = JSON.parse(readFileSync(join(root, "reports/proofline/report.json"), "utf8"));
    expect([pasted.status, report.change.broken]).toMatchObject([0, [{ file: FEES, accepted: true }]]);
  });

  test("is a pull request's page on the service, and gives away nothing that it should not", async () => {
    expect(gunzipSync(stored).toString()).not.toMatch(/HIDDEN_(OLD|NEW)|_SECRET/);
    const service = await localService();
    await service.upload("shop", sha(1), stored, "pullRequest=7");
    const pageAt = async (path: string) => unpacked(await (await service.call("GET", path)).text());
    const address = (await service.call("GET", "/p/shop/pulls/7")).headers.get("location");
    expect(await pageAt(address)).toMatch(new RegExp(`The change since main.*${OLD_VALUE}.*OLD_TEXT`, "s"));
    expect((await service.call("GET", "/p/shop/pulls/8")).status).toBe(404);

    const shared = async (body: object) =>
      pageAt(new URL((await service.json("POST", `shop/commits/${sha(1)}/shares`, { body })).url).pathname);
    const withSource = await shared({ source: true });
    expect([withSource.includes("OLD_TEXT"), withSource.includes(OLD_VALUE)]).toEqual([true, false]);
    const bare = await shared({ source: false });
    expect(bare).toContain("src/shop.js:37");
    expect(bare).not.toMatch(/OLD_TEXT|sum [<>=]|Remark 2|strictEqual|Gone\./);
  });

  test("of a pull request that was only run opens on its patch, or else says what to run", async () => {
    const service = await localService();
    const run = { files: [source("src/a.ts", ["run"])], tests: [{ file: "a.test.ts", calls: ["src/a.ts#run"] }] };
    const patch = { base: "main", files: [{ path: "src/a.ts", lines: "L" }] };
    const verification = { breaches: [], softenings: [], missing: [], patch };
    const patched = evidence(run, { suite: "verify", origin: "input", files: [], verification });
    const pageOf = async (commit: string, given, query?: string) => {
      await service.upload("shop", commit, encodeEvidence(given), query);
      return (await service.call("GET", `/p/shop/commits/${commit}`)).text();
    };
    const advice = /not the change of pull request 7\..*proofline check/;
    expect(await pageOf(sha(1), evidence(run))).not.toMatch(advice);
    expect(await pageOf(sha(1), evidence(run), "pullRequest=7")).toMatch(advice);
    const page = await pageOf(sha(2), patched, "pullRequest=7");
    expect(page).toMatch(
      /data-view="overview".*The change since main.*Yes\. 1 test passed.*Not checked.*under <a href="#\/patch"/s,
    );
    expect(page).not.toMatch(advice);
  });

  test("lets a survivor be marked, and without the source warns that an export loses the marks' quotes", async () => {
    const subject = { kind: "line", file: "src/cart.ts", line: 8, excerpt: "if (sum > 1000) {" };
    const judgments = [{ id: "a", subject, mark: "false-alarm", note: "", at: "2026-01-05T10:00:00.000Z" }];
    const html = await renderDashboard(shopAnalysis(), { source: false, judgments });
    const { page } = await openPage(`${pathToFileURL(join(scratch({ "index.html": html }), "index.html"))}#/mutants`);
    await page.locator(".mutant .mark.set").waitFor();
    expect(await page.locator(".mutant .mark").allInnerTexts()).toEqual(["False alarm", ""]);
    await page.getByRole("link", { name: "Marks", exact: true }).click();
    await page.getByText("leaves out the code that marks quote, and so does its export").waitFor();
  });

  test("of 200 files opens a few, those with gaps first, and reaches the rest by filter or link", async () => {
    const paths = Array.from({ length: 200 }, (_, at) => `src/part${at}.ts`);
    const hunks = [{ before: 11, after: 11, lines: ["-old", "+new"] }];
    const diff = { base: "main", files: paths.map((path) => ({ path, status: "edited", role: "product", hunks })) };
    const patch = { base: "main", files: paths.map((path) => ({ path, lines: "L" })) };
    const calls = paths.flatMap((path, at) => (at === 150 ? [] : `${path}#run`));
    const given = evidence(
      { files: paths.map((path) => source(path, ["run"])), tests: [{ file: "all.test.ts", calls }] },
      {
        suite: "verify",
        origin: "input",
        files: [],
        verification: { breaches: [], softenings: [], missing: [], patch, diff },
      },
    );
    const large = pathToFileURL(
      join(scratch({ "index.html": await renderDashboard(analyse(given), { source: true }) }), "index.html"),
    ).href;
    const { page, problems } = await openPage(large);
    expect(await page.locator(".changed-file").first().innerText()).toMatch(/part150\.ts.*1 line never ran/s);
    expect([await page.locator(".changed-file").count(), await page.locator(".segment").count()]).toEqual([200, 20]);

    await page.goto(`${large}#/?file=src/part180.ts&line=11`);
    const isInView = () =>
      card(page, "src/part180.ts")
        .locator(".chosen")
        .evaluate((row) => row.getBoundingClientRect().top > 0 && row.getBoundingClientRect().top < innerHeight);
    await expect.poll(isInView, { timeout: 30_000 }).toBe(true);
    await page.getByRole("button", { name: "src/part181.ts" }).click();
    await card(page, "src/part181.ts").locator(".segment").waitFor();
    await page.reload();
    await card(page, "src/part181.ts").locator(".segment").waitFor();
    await page.getByRole("searchbox", { name: "Filter files" }).fill("part199");
    await card(page, "src/part199.ts").locator(".segment").waitFor();
    expect([await page.locator(".changed-file").count(), problems]).toEqual([1, []]);
  });
});
