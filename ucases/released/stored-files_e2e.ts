import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { readReport } from "../../src/cli/report-file.ts";
import { decodeEvidence } from "../../src/formats/evidence-file.ts";
import { readLock } from "../../src/guard/lock/lock-file.ts";
import { parseJudgments } from "../../src/model/judgments-file.ts";
import { proofline, reportOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { localService } from "../support/service.ts";

const RELEASE = join(import.meta.dirname, "0.1.0");
const bytesOf = (name: string) => readFileSync(join(RELEASE, name));
const jsonOf = (name: string) => JSON.parse(bytesOf(name).toString());

/** Later releases may word things differently. */
function withoutWords(value: unknown) {
  return JSON.parse(
    JSON.stringify(value, (key, each) => (/^(message|advice|reasons|notes)$/.test(key) ? undefined : each)),
  );
}

/** They may add findings too, but keep all the rest. */
function expectSameFacts(report: object) {
  const { verdict, totals, files, functions, tests, mutants, findings } = withoutWords(jsonOf("report.json"));
  expect(report).toMatchObject({ verdict, totals, files, functions, tests, mutants });
  for (const { code, level, file, id } of findings)
    expect(report).toHaveProperty(
      "findings",
      expect.arrayContaining([expect.objectContaining({ code, level, file, id })]),
    );
}

afterEach(() => vi.useRealTimers());

test("its evidence is read with every field", () => {
  const stored = JSON.parse(gunzipSync(bytesOf("evidence.json.gz")).toString());
  expect(decodeEvidence(bytesOf("evidence.json.gz"), "evidence")).toMatchObject(stored);
});

test("its evidence gives the facts of its report", async () => {
  expectSameFacts((await reportOf(scratch(), ["report", join(RELEASE, "evidence.json.gz")])).report);
});

test("its report is read with every field", () => {
  expect(readReport(RELEASE)).toMatchObject(jsonOf("report.json"));
});

test("its report is a baseline, against which its own findings are known", async () => {
  const args = ["report", join(RELEASE, "evidence.json.gz"), "--baseline", join(RELEASE, "report.json")];
  expect((await reportOf(scratch(), args)).report.verdict).toBe("PASS");
});

test("its lock is read with every glob and hash", () => {
  expect(readLock(RELEASE)).toMatchObject(jsonOf("proofline.lock"));
});

test("its judgments are read with every field", () => {
  const { judgments } = parseJudgments(bytesOf("proofline.judgments.json").toString(), "judgments");
  expect(judgments).toMatchObject(jsonOf("proofline.judgments.json").judgments);
});

const stores = {
  async database() {
    const data = scratch({ "proofline.db": gunzipSync(bytesOf("proofline.db.gz")) });
    cpSync(join(RELEASE, "backup/blobs"), join(data, "blobs"), { recursive: true });
    return data;
  },
  async backup() {
    const data = scratch();
    const args = ["admin", "restore", join(RELEASE, "backup"), "--data", data];
    expect(await proofline(args, { env: { DATABASE_URL: undefined } })).toMatchObject({ status: 0 });
    return data;
  },
};

test.for(["database", "backup"] as const)(
  "its %s gives the same answers to its token and its share link",
  async (kind) => {
    const { sha, token, share, answers } = jsonOf("service.json");
    const data = await stores[kind]();
    // The share link has an end date.
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(answers["/shares"].items[0].createdAt) });
    const { json, call } = await localService({}, data);
    for (const [path, answer] of Object.entries(answers))
      expect(await json("GET", `shop${path}`, { token })).toMatchObject(withoutWords(answer));
    expectSameFacts(await json("GET", `shop/commits/${sha}`, { token }));
    expect((await call("GET", share, { token: null })).status).toBe(200);
    const { id } = await json("POST", `shop/commits/${sha}/shares`);
    const { items } = await json("GET", "shop/shares");
    expect(items.map((link) => [link.id === id, link.values]).sort()).toEqual([
      [false, true],
      [true, false],
    ]);
  },
);
