import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { proofline } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

function project(judge: object, files: Record<string, string> = {}) {
  const judges = { look: { rubric: "rubric.md", artifacts: ["shots"], ...judge } };
  return scratch({
    "proofline.config.json": JSON.stringify({ judges }),
    "rubric.md": "The page is legible.\nVERDICT: PASS",
    "shots/page.txt": "6",
    "src/code.js": "secret",
    ...files,
  });
}

async function judged(root: string, ...args: string[]) {
  const finished = await proofline(["judge", ...args], { cwd: root });
  const path = join(root, "reports/proofline/opinions/look.json");
  return { ...finished, opinion: existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined };
}

const SCORES = 'echo "SCORE legible: $(cat shots/page.txt)"';

test("each round is blind and fresh, and repairs go on until the mark holds twice running", async () => {
  const root = project(
    { reviewer: "sh review.sh", mark: 8, streak: 2, repair: "sh repair.sh" },
    {
      "review.sh": `grep -c "is legible"; find . ! -type d; echo note > left-behind; ${SCORES}`,
      "repair.sh": "cat >> reviews.txt; echo $(($(cat shots/page.txt) + 1)) > shots/page.txt",
    },
  );
  symlinkSync("../src/code.js", join(root, "shots/link.js"));
  const { status, stdout, opinion } = await judged(root);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/Opinion, not fact.*\nVERDICT: PASS\n$/s)]);
  expect(opinion.rounds).toMatchObject(
    [6, 7, 8, 8].map((score) => ({
      verdict: score < 8 ? "FAIL" : "PASS",
      repaired: score < 8,
      output: `1\n./shots/page.txt\nSCORE legible: ${score}`,
    })),
  );
  expect(readFileSync(join(root, "reviews.txt"), "utf8")).toContain("SCORE legible: 7");
});

test("repairs are bounded, and then it stops for a person", async () => {
  const { status, stdout, opinion } = await judged(project({ reviewer: SCORES, mark: 8, repair: "true", repairs: 2 }));
  expect([status, opinion.rounds.length]).toEqual([1, 3]);
  expect(stdout).toMatch(/for a person/);
  expect(stdout).toContain("mark 8, 1 passing round needed");
  expect(stdout).toContain("There is no dashboard yet.");
});

test("a repair that rewrites the rubric ends the review", async () => {
  const repair = "echo anything > rubric.md; echo 9 > shots/page.txt";
  const { opinion } = await judged(project({ reviewer: SCORES, mark: 8, repair }));
  expect(opinion).toMatchObject({ verdict: "FAIL", reason: expect.stringMatching(/changed the rubric/) });
});

test("a fallback stands in for no verdict and is named, but never overrules a FAIL", async () => {
  const root = project({ reviewer: "echo VERDICT: PASS; exit 9", fallback: ["echo 'VERDICT: PASS'"] });
  const { status, stdout, opinion } = await judged(root);
  expect([status, opinion.rounds[0].fallback]).toEqual([0, true]);
  expect(stdout).toContain("FALLBACK REVIEWER: echo 'VERDICT: PASS'");
  expect((await judged(root, "--reviewer", "echo VERDICT: FAIL")).status).toBe(1);
});

test("an echo of the prompt and a stalled reviewer are INCONCLUSIVE", async () => {
  const root = project({ reviewer: "cat" });
  const all = [await judged(root), await judged(root, "--reviewer", "sleep 200", "--stall", "0.2")];
  expect(all.map(({ status, stdout }) => [status, stdout.split("\n").at(-2)])).toEqual([
    [3, "VERDICT: INCONCLUSIVE"],
    [125, "VERDICT: INCONCLUSIVE"],
  ]);
});

test("a missing artifact or judge is a usage error, and saves nothing", async () => {
  const root = project({ reviewer: "true", artifacts: ["absent/*.png"] });
  expect(await judged(root)).toMatchObject({ status: 2, stderr: expect.stringMatching(/absent/), opinion: undefined });
  expect(await judged(root, "other")).toMatchObject({ status: 2, stderr: expect.stringMatching(/name one of look/) });
});

test("a review that leaves out one of the rubric's criteria is no verdict", async () => {
  const root = project({ reviewer: "echo SCORE legible: 9", mark: 8 }, { "rubric.md": "- legible: yes\n- tidy: very" });
  expect(await judged(root)).toMatchObject({ status: 3, stdout: expect.stringContaining('no score for "tidy"') });
});
