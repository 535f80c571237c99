import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { evidenceOf } from "../../../../src/model/union.ts";
import { renderOutputs } from "../../../../src/render/outputs.ts";
import { checked } from "../../../support/facts.ts";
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
