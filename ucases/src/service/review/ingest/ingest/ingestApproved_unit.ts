import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { advanceCandidates } from "../../../../../../src/service/review/advance.ts";
import { ingestApproved } from "../../../../../../src/service/review/ingest/ingest.ts";
import { repositoryOf } from "../../../../../../src/service/review/repository/repository.ts";
import { git } from "../../../../../support/git.ts";
import { desk, remote } from "../../../../../support/review.ts";

const at = (name: string) => `ucases/src/cart/${name}_unit.js`;
const OLD = "a\nb\nc\nd\ne\n";
const repo = remote({ [at("old")]: OLD, [at("same")]: OLD, [at("clash")]: OLD, [at("grown")]: OLD }, [
  "main",
  "release",
]);
const api = await desk({}, repo);

async function approve({ id }: { id: string }, branches = ["main"]) {
  await api.decide(await api.get(id), { decision: "approve", branches });
  const row = await api.service.db.selectFrom("repositories").selectAll().executeTakeFirstOrThrow();
  await ingestApproved(api.service, repositoryOf(row));
  return api.get(id);
}

test("no difference means no commit", async () => {
  expect(await approve(await api.submit(at("same"), OLD))).toMatchObject({
    state: "ingested",
    landings: [{ state: "unchanged" }],
  });
  expect(repo.commits()).toBe(1);
});

test("what the branch changed meanwhile on other lines is kept", async () => {
  const candidate = await api.submit(at("old"), OLD.replace("a", "ours"));
  repo.push({ [at("old")]: OLD.replace("e", "theirs") });
  expect((await approve(candidate)).state).toBe("ingested");
  expect(repo.show(at("old"))).toBe("ours\nb\nc\nd\ntheirs\n");
});

test("a file that has grown too large on the branch is a conflict, and is not read", async () => {
  const candidate = await api.submit(at("grown"), OLD.replace("a", "ours"));
  repo.push({ [at("grown")]: OLD + "\n".repeat(3_000_000) });
  expect(await approve(candidate)).toMatchObject({
    state: "merge-failed",
    cause: expect.stringContaining("too large"),
  });
});

test("a conflict on one branch is merge-failed and overwrites nothing, until a person moves the test onto that branch", async () => {
  const candidate = await api.submit(at("clash"), "ours\n");
  repo.push({ [at("clash")]: "theirs\n" }, "release");
  const { id, version, ...failed } = await approve(candidate, ["release", "main"]);
  expect(failed).toMatchObject({ state: "merge-failed", cause: expect.stringMatching(/^release: Conflict/) });
  expect([repo.show(at("clash")), repo.show(at("clash"), "release")]).toEqual(["ours\n", "theirs\n"]);

  await api.json("POST", `shop/candidates/${id}/rerun`, { body: { version, onto: "release" } });
  await advanceCandidates(api.service);
  expect((await approve(candidate, ["release", "main"])).landings).toMatchObject([
    { branch: "main", state: "pushed", sha: git(repo.url, "rev-parse", "main") },
    { branch: "release", state: "pushed" },
  ]);
  expect(repo.show(at("clash"), "release")).toBe("ours\n");
});

test("a rejected push waits with the remote's words, and a second approval pushes only what is missing", async () => {
  const hook = join(repo.url, "hooks/update");
  writeFileSync(hook, '#!/bin/sh\n[ "$1" = refs/heads/main ] || { echo "release is frozen"; exit 1; }\n', {
    mode: 0o755,
  });
  const candidate = await api.submit(at("$(new), 'one'"));
  const before = repo.commits();
  const failed = await approve(candidate, ["main", "release", "gone"]);
  expect(failed.cause).toMatch(
    /^release: The push was rejected.*release is frozen.*\ngone: The repository has no branch/,
  );
  rmSync(hook);
  expect(await approve(candidate, ["main", "release"])).toMatchObject({
    state: "ingested",
    cause: null,
    landings: [
      { branch: "main", state: "pushed" },
      { branch: "release", state: "pushed" },
    ],
  });
  expect([repo.commits(), repo.show(candidate.path, "release")]).toEqual([before + 1, "test();\n"]);
});

test("an edit after a push to one branch goes on top of that push", async () => {
  const { id, version } = await approve(await api.submit(at("edited")), ["main", "gone"]);
  await api.json("POST", `shop/candidates/${id}/edit`, { body: { version, content: "other();\n" } });
  await advanceCandidates(api.service);
  expect((await approve({ id })).landings).toMatchObject([{ branch: "main", state: "pushed" }]);
  expect(repo.show(at("edited"))).toBe("other();\n");
});

test("such an edit does not overwrite what a colleague has changed since that push", async () => {
  const { id, version } = await approve(await api.submit(at("twice")), ["main", "gone"]);
  await api.json("POST", `shop/candidates/${id}/edit`, { body: { version, content: "other();\n" } });
  await advanceCandidates(api.service);
  repo.push({ [at("twice")]: "theirs();\n" });
  expect((await approve({ id })).landings).toMatchObject([{ branch: "main", state: "failed" }]);
  expect(repo.show(at("twice"))).toBe("theirs();\n");
});

test("a push that loses a race goes on top of the winner, never over it", async () => {
  const winner = git(repo.url, "commit-tree", "-m", "Winner", "-p", "main", "main^{tree}");
  const script = `#!/bin/sh\nrm "$0"\nenv -u GIT_QUARANTINE_PATH git update-ref refs/heads/main ${winner}\n`;
  writeFileSync(join(repo.url, "hooks/pre-receive"), script, { mode: 0o755 });
  expect((await approve(await api.submit(at("raced")))).state).toBe("ingested");
  expect(git(repo.url, "rev-parse", "main^")).toBe(winner);
});

test("a link on the way to the path is a conflict", async () => {
  const candidate = await api.submit("ucases/linked/cart/total_unit.js");
  repo.push({}, "main", () => symlinkSync("../src", join(repo.clone, "ucases/linked")));
  expect((await approve(candidate)).cause).toContain("ucases/linked is in the way");
});
