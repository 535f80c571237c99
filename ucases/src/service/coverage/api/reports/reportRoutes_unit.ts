import { gunzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { analyse } from "../../../../../../src/analyse/analyse.ts";
import { decodeEvidence, encodeEvidence } from "../../../../../../src/formats/evidence-file.ts";
import { reportSchema } from "../../../../../../src/model/report.ts";
import { DISCOUNT, evidence, TOTAL } from "../../../../../support/facts.ts";
import { lcov, localService, sha } from "../../../../../support/service.ts";

const OWNER = "ucases/src/cart/total_unit.lua";
const cart = "SF:src/cart.lua\nFN:1,3,total\nFN:5,7,clear\nFNDA:1,total\nFNDA:0,clear\nDA:2,1\nDA:6,0\nend_of_record\n";
const junit =
  '<testsuite name="cart"><testcase name="adds" file="a.test.ts"/><testcase name="breaks" file="a.test.ts"><failure message="no"/></testcase></testsuite>';
const commit = `shop/commits/${sha("b")}`;

let api: Awaited<ReturnType<typeof localService>>;
beforeAll(async () => {
  api = await localService();
  await api.upload("shop", sha("a"), lcov([1], [2]));
  await api.upload("shop", sha("b"), lcov([1, 2]));
  await api.upload("shop", sha("b"), cart, "test=a/stranger_test.lua");
  await api.upload("shop", sha("b"), cart, `test=${OWNER}`);
  await api.upload("shop", sha("b"), "no coverage file", "suite=broken");
  await api.upload("shop", sha("b"), junit);
  await api.upload("shop", sha("c"), lcov([1]), "shard=1/2");
});

test("the Report is the analysis of the evidence that the service gives out", async () => {
  const bytes = new Uint8Array(await (await api.call("GET", `${commit}/evidence`)).arrayBuffer());
  const report = await api.json("GET", commit);
  expect(reportSchema.parse(report).verdict).toBe("FAIL");
  expect(report).toEqual(analyse(decodeEvidence(bytes, "evidence")).report);
});

test("a Report comes gzipped to a client that takes it, and not at all while its ETag holds", async () => {
  await api.upload("shop", sha("d"), lcov([1]));
  const get = (headers) => api.call("GET", `shop/commits/${sha("d")}`, { headers });
  const packed = await get({ "accept-encoding": "br, gzip" });
  expect(String(gunzipSync(await packed.arrayBuffer()))).toBe(
    await (await get({ "accept-encoding": "gzip;q=0" })).text(),
  );
  const known = { "if-none-match": packed.headers.get("etag") };
  expect((await get(known)).status).toBe(304);
  await api.upload("shop", sha("d"), lcov([2]));
  expect((await get(known)).status).toBe(200);
});

test("pages of a list add up to the Report's list", async () => {
  const first = await api.json("GET", `${commit}/files?limit=1`);
  const second = await api.json("GET", `${commit}/files?limit=1&offset=${first.next}`);
  expect([first.total, second.next]).toEqual([2, null]);
  const { files } = await api.json("GET", commit);
  expect([...first.items, ...second.items]).toEqual(files.map((file, index) => ({ index, ...file })));
  expect((await api.call("GET", `${commit}/files?limit=1001`)).status).toBe(400);
});

test.for([
  ["functions?file=src/cart.lua&state=measured", { name: "total", index: 0 }],
  ["tests?outcome=failed", { name: expect.stringContaining("breaks") }],
  ["findings?code=collection-failed", { file: "upload" }],
])("%s keeps only what matches", async ([query, item]) => {
  expect((await api.json("GET", `${commit}/${query}`)).items).toMatchObject([item]);
});

test("who ran a line lists the owner first, and tells a missed line from one that is not coverable", async () => {
  const who = (line: number) => api.json("GET", `${commit}/who?file=src/cart.lua&line=${line}`);
  expect(await who(2)).toMatchObject({
    covered: true,
    items: [{ file: OWNER, owner: true }, { owner: false }],
  });
  expect(await who(6)).toMatchObject({ covered: false, items: [] });
  expect(await who(4)).toMatchObject({ covered: null });
  expect((await api.call("GET", `${commit}/who?file=nope.lua&line=1`)).status).toBe(404);
});

test("a comparison names what changed, and takes no INCONCLUSIVE commit as its base", async () => {
  const { before, after, files } = await api.json("GET", `shop/compare/${sha("a")}/${sha("b")}`);
  expect([before.verdict, after.verdict]).toEqual(["PASS", "FAIL"]);
  expect(files).toContainEqual({ path: "src/a.ts", before: { covered: 1, total: 2 }, after: { covered: 2, total: 2 } });
  expect((await api.call("GET", `shop/compare/${sha("c")}/${sha("b")}`)).status).toBe(409);
});

test("a test file that did not run has neither lost its tests nor fixed its findings", async () => {
  const honest = { file: TOTAL, calls: ["total"] };
  const runs = {
    d: evidence({ tests: [honest, { file: DISCOUNT, name: "fake" }] }),
    e: evidence({ tests: [honest], testFiles: [{ path: DISCOUNT, selected: false }] }),
    f: evidence({ tests: [honest, { file: DISCOUNT, name: "fake", calls: ["discount"] }] }),
  };
  for (const [name, run] of Object.entries(runs)) await api.upload("partly", sha(name), encodeEvidence(run));
  const since = (name) => api.json("GET", `partly/compare/${sha("d")}/${sha(name)}`);
  expect(await since("e")).toMatchObject({ fixedFindings: [], tests: [] });
  const { before, after } = await api.json("GET", `partly/compare/${sha("e")}/${sha("f")}`);
  expect([before.complete, typeof before.incomplete, after.complete]).toEqual([false, "string", true]);
  expect((await since("f")).fixedFindings).toMatchObject([{ code: "zero-over-zero", test: "fake" }]);
});
