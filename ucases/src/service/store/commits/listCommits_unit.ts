import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { readSettings } from "../../../../../src/service/settings.ts";
import { countCommits, listBranches, listCommits } from "../../../../../src/service/store/commits.ts";
import { migrate } from "../../../../../src/service/store/migrate.ts";
import { saveProject } from "../../../../../src/service/store/projects.ts";
import { insertRows } from "../../../../../src/service/store/rows.ts";
import { connectStore } from "../../../../../src/service/store/store.ts";
import { scratch } from "../../../../support/scratch.ts";
import { stores } from "../../../../support/service.ts";

describe.for(stores())("on $name", ({ fresh }) => {
  test("branches that were stored without their commits' times keep their order", async ({ onTestFinished }) => {
    const { db } = await connectStore(readSettings(await fresh(), scratch()));
    onTestFinished(() => db.destroy());
    await migrate(db, 5);
    const { id: projectId } = await saveProject(db, "shop");
    const commits = [
      { sha: "a", branch: "main", committedAt: 1, createdAt: 9 },
      { sha: "b", branch: "main", committedAt: 2, createdAt: 1, pullRequest: 7 },
      { sha: "c", branch: "main", committedAt: 2, createdAt: 2 },
      { sha: "d", branch: "topic", committedAt: 3, createdAt: 3, pullRequest: 7 },
    ];
    for (const { branch, ...commit } of commits) {
      await insertRows(db, "commits", { ...commit, projectId, revision: "", updatedAt: 0 });
      await sql`insert into "branchCommits" values (${projectId}, ${branch}, ${commit.sha})`.execute(db);
    }
    await migrate(db);

    const list = async (filter: object, limit = 9, offset = 0) =>
      (await listCommits(db, projectId, filter, { limit, offset })).map(({ sha }) => sha).join("");
    expect([await list({}), await list({ branch: "main" }), await list({ branch: "main" }, 1, 1)]).toEqual([
      "dcba",
      "cba",
      "b",
    ]);
    expect([await list({ pullRequest: 7 }), await list({ branch: "main", pullRequest: 7 })]).toEqual(["db", "b"]);
    expect(await countCommits(db, projectId, { branch: "main" })).toBe(3);
    expect([await listBranches(db, projectId), await listBranches(db, "other")]).toEqual([["topic", "main"], []]);
  });
});
