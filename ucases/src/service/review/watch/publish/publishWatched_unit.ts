import { expect, test } from "vitest";
import { advanceCandidates } from "../../../../../../src/service/review/advance.ts";
import { candidateAsSeen } from "../../../../../../src/service/review/candidates.ts";
import { sideBySide } from "../../../../../../src/service/review/repository/side-by-side.ts";
import { edit } from "../../../../../../src/service/review/revise.ts";
import { pollBranches } from "../../../../../../src/service/review/watch/poll.ts";
import { publishWatched } from "../../../../../../src/service/review/watch/publish.ts";
import { evidence, TOTAL } from "../../../../../support/facts.ts";
import { desk, remote } from "../../../../../support/review.ts";

test("each new commit runs once, in a shard for each slot, and a shard with no evidence makes it INCONCLUSIVE", async () => {
  const api = await desk({ watchBranches: ["main", "release", "gone"] }, remote(undefined, ["main", "release"]));
  await api.claim(undefined, "w", 2);
  let now = Date.now();
  async function round(lost?: string) {
    now += 61_000;
    const polls = sideBySide(api.service, "poll");
    await pollBranches(api.service, polls, now);
    await polls.ended();
    await publishWatched(api.service);
    const shards = [];
    for (let job = await api.claim(undefined, "w", 2); job; job = await api.claim(undefined, "w", 2)) {
      shards.push(job.task.shard.count);
      if (job.sha === lost && job.task.shard.index === 2)
        await api.asWorker(job, "PUT", "fault", { cause: "No disk." });
      else
        await api.answer(
          job,
          evidence({ tests: [{ file: TOTAL, name: `in ${job.task.shard.index}`, calls: ["total"] }] }),
        );
    }
    await publishWatched(api.service);
    return shards;
  }
  expect(await round()).toEqual([2, 2]);
  expect(await round()).toEqual([]);
  expect((await api.json("GET", "shop/assets?branch=release")).items).toMatchObject([{ status: "passing", tests: 2 }]);
  expect(await (await api.call("GET", "/p/shop/assets")).text()).toContain("has no branch gone");

  const second = api.repo.push({ a: "" });
  const third = api.repo.push({ b: "" });
  expect(await round(third)).toHaveLength(4);
  expect((await api.json("GET", `shop/commits/${second}`)).verdict).toBe("PASS");
  const report = await api.json("GET", `shop/commits/${third}`);
  expect([report.verdict, JSON.stringify(report)]).toEqual(["INCONCLUSIVE", expect.stringContaining("No disk.")]);

  expect(await api.json("GET", "shop/assets")).toMatchObject({
    sha: third,
    complete: false,
    reasons: [expect.stringContaining("No disk.")],
    lastComplete: second,
  });
  const page = await (await api.call("GET", "/p/shop/assets?status=unowned")).text();
  expect([page.includes("could not be run"), page.includes("Nothing here")]).toEqual([true, false]);
  expect(await api.json("GET", `shop/assets?sha=${second}`)).toMatchObject({ sha: second, complete: true });
  expect((await api.json("GET", `shop/assets?sha=${api.repo.first}`)).base).toBeNull();
  expect((await api.json("GET", "shop/commits?branch=main")).items[0].subject).toMatch(/\w/);
});

test("a job whose stored evidence is damaged makes its commit INCONCLUSIVE, and is not tried for ever", async () => {
  const api = await desk({ watchBranches: ["main"] });
  const polls = sideBySide(api.service, "poll");
  await pollBranches(api.service, polls, Date.now() + 61_000);
  await polls.ended();
  await publishWatched(api.service);
  const job = await api.claim();
  await api.answer(job, evidence({ tests: [{ file: TOTAL, calls: ["total"] }] }));
  const { resultBlob } = await api.service.db.selectFrom("jobs").select("resultBlob").executeTakeFirst();
  await api.service.blobs.remove(resultBlob);
  await publishWatched(api.service);
  const report = await api.json("GET", `shop/commits/${job.sha}`);
  expect([report.verdict, JSON.stringify(report)]).toEqual(["INCONCLUSIVE", expect.stringContaining("is missing")]);
});

test("a failed commit is published anew where a candidate's re-run has its suite run again", async () => {
  const api = await desk({ watchBranches: ["main"], runCandidates: true });
  const polls = sideBySide(api.service, "poll");
  await pollBranches(api.service, polls);
  await polls.ended();
  const { id, version } = await api.submit(TOTAL);
  async function verdict() {
    await publishWatched(api.service);
    return (await api.json("GET", `shop/commits/${api.repo.first}`)).verdict;
  }
  await api.asWorker(await api.claim(), "PUT", "fault", { cause: "No disk." });
  expect(await verdict()).toBe("INCONCLUSIVE");
  const { projectId } = await api.service.db.selectFrom("candidates").selectAll().executeTakeFirst();
  await edit(api.service, await candidateAsSeen(api.service.db, projectId, { id, version }), "again();\n", "ada");
  await advanceCandidates(api.service);
  await api.answer(await api.claim(), evidence({ tests: [{ file: TOTAL, calls: ["total"] }] }));
  expect(await verdict()).toBe("PASS");
});
