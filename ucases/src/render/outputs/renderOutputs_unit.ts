import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { parseJudgments } from "../../../../src/model/judgments-file.ts";
import { evidenceOf } from "../../../../src/model/union.ts";
import { renderOutputs } from "../../../../src/render/outputs.ts";
import { checked, mutant } from "../../../support/facts.ts";
import { OPINION, shop, shopEvidence } from "../../../support/shop.ts";

/** Every file's text, with the page's packed data unpacked. */
function readable(outputs: Map<string, string>): string {
  const chunks = [...outputs.get("index.html").matchAll(/id="chunk-(?!mermaid)[^"]+">([^<]+)/g)];
  return [...outputs.values(), ...chunks.map(([, data]) => gunzipSync(Buffer.from(data, "base64")))].join("\n");
}

test("writes a site only when asked, with its data beside its page", async () => {
  const plain = await renderOutputs(shop(), { source: true });
  expect([...plain.keys()]).toEqual(["index.html", "summary.md", "badge.svg", "findings.sarif"]);
  const site = await renderOutputs(shop(), { source: true, site: true });
  expect([...site.keys()]).toEqual(expect.arrayContaining(["site/index.html", "site/data/core.js"]));
  expect(site.get("site/index.html")).not.toContain('id="chunk-');
});

test("leaves out source, assertions, their values, mutant diffs and a reviewer's quotes", async () => {
  const secrets = ["amount * 0.9", "toBe(4225)", "4230 to be", "sum >= 1000", "exactly 1000", "return sum</b>"];
  const found = async (source: boolean) => {
    const text = readable(await renderOutputs(shop(), { source, opinions: [OPINION] }));
    return secrets.filter((secret) => text.includes(secret));
  };
  expect(await found(true)).toEqual(secrets);
  expect(await found(false)).toEqual([]);
});

test("carries Mermaid only where there is a diagram to draw", async () => {
  const carries = async (analysis) =>
    (await renderOutputs(analysis, { source: true })).get("index.html").includes('id="chunk-mermaid"');
  const { parts, sources } = shopEvidence();
  const linesOnly = parts.map((part) => ({ ...part, tests: [], scopes: [], mutation: undefined }));
  expect(await carries(shop())).toBe(true);
  expect(await carries(analyse(evidenceOf(linesOnly, sources)))).toBe(false);
});

test("gives the same bytes for the same report", async () => {
  expect(await renderOutputs(shop(), { source: true })).toEqual(await renderOutputs(shop(), { source: true }));
});

test("shows no percent for evidence with nothing in it", async () => {
  const page = (await renderOutputs(analyse(evidenceOf([])), { source: true })).get("index.html");
  expect([...page.matchAll(/<span class="value">(.*?)<\/span>/g)].map(([, value]) => value)).toEqual(["–", "–", "–"]);
});

test("the first page opens with a change's four answers, and shows its values as text", async () => {
  const failure = { message: "", expected: "<b>", actual: "2" };
  const analysis = analyse(checked({ broken: [{ file: "gone.test.ts", name: "old", failure }] }));
  const page = (await renderOutputs(analysis, { source: true })).get("index.html");
  expect(page).toMatch(
    /The change since main.*Does it pass.*Do the new.*What behaviour.*Would a bug.*Look at these first/s,
  );
  expect(page).toContain("<dt>Before</dt><dd><mark>&lt;b&gt;</mark></dd><dt>After</dt><dd><mark>2</mark></dd>");
  expect(page).not.toContain("Whole project</span>");
});

test("without the source, no mark quotes it, nor does the cause of a damaged file of marks", async () => {
  const place = { file: "src/cart.ts", line: 9 };
  const judgments = [
    { kind: "edit", ...place, key: "k", title: "Removed from line 9 of the base: SECRET_ONE" },
    { kind: "line", ...place, excerpt: "SECRET_TWO" },
  ].map((subject, at) => ({ id: `m${at}`, subject, mark: "comment", note: "my note", at: "2026-01-05T10:00:00Z" }));
  const { damage } = parseJudgments('{"title": SECRET_3}', "j.json");
  const shown = async (source: boolean) =>
    readable(await renderOutputs(shop(), { source, judgments, judgmentsFile: { removed: [], damage } }));
  expect((await shown(true)).match(/SECRET_\w+/g)).toEqual(["SECRET_ONE", "SECRET_TWO", "SECRET_3"]);
  const bare = await shown(false);
  expect(bare).not.toContain("SECRET");
  expect(bare).toMatch(/Removed from line 9 of the base".*my note.*j\.json is not JSON/);
});

test.each([
  ["a run", shopEvidence()],
  ["a change", checked()],
])("the first page of %s says when the tree had uncommitted changes, marks aside", async (_, { parts, sources }) => {
  const origin = async (path: string) => {
    const analysis = analyse(
      evidenceOf(
        parts.map((part) => ({ ...part, uncommitted: { [path]: "1" } })),
        sources,
      ),
    );
    const page = (await renderOutputs(analysis, { source: true, commit: "07ee44098d" })).get("index.html");
    return /class="origin.*(Commit [^<]*)/.exec(page)[1];
  };
  expect(await origin("src/cart.ts")).toBe("Commit 07ee4409 + uncommitted changes");
  expect(await origin("proofline.judgments.json")).toBe("Commit 07ee4409");
});

test("a change counts its mutants as the kill rate does, without those that could not be tried", async () => {
  const mutants = ["killed", "survived", "error"].map((status) => mutant({ id: status, status }));
  const parts = checked().parts.map((part) =>
    part.mutation ? { ...part, mutation: { ...part.mutation, mutants } } : part,
  );
  const page = (await renderOutputs(analyse(evidenceOf(parts)), { source: true })).get("index.html");
  expect(page).toContain("kill 1 of 2 mutants of the changed lines. 1 survives. 1 more could not be tried.");
});
