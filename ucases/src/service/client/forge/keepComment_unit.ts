import { describe, expect, test } from "vitest";
import { ciJobOf } from "../../../../../src/service/client/ci.ts";
import { keepComment } from "../../../../../src/service/client/forge.ts";
import { startForge } from "../../../../support/forge.ts";

describe.for(["github", "gitlab"] as const)("on %s", (kind) => {
  test("our comment is found past the first page and edited, and a reply that quotes it is left alone", async () => {
    const { env, comments } = await startForge(kind);
    comments.push(...Array.from({ length: 130 }, (_, id) => ({ id, body: "> <!-- proofline -->" })));
    for (const text of ["first", "second"]) await keepComment(ciJobOf(env, undefined).forge(), 7, "proofline", text);
    expect(comments.filter(({ body }) => !body.startsWith(">"))).toEqual([
      { id: 1001, body: "<!-- proofline -->\nsecond" },
    ]);
  });

  test("jobs that finish together leave one comment", async () => {
    const { env, comments } = await startForge(kind);
    await Promise.all(
      ["a", "b", "c"].map((text) => keepComment(ciJobOf(env, undefined).forge(), 7, "proofline", text)),
    );
    expect(comments).toHaveLength(1);
  });

  test("a refused token gets the permission that it needs named", async () => {
    const env = { ...(await startForge(kind)).env, GITHUB_TOKEN: "stale", GITLAB_TOKEN: "stale" };
    await expect(keepComment(ciJobOf(env, undefined).forge(), 7, "proofline", "text")).rejects.toThrow(
      /401.*(pull-requests: write|`api` scope)/,
    );
  });
});

test("our note is found past a page that GitLab has shortened", async () => {
  const { env, comments } = await startForge("gitlab");
  comments.push(...Array.from({ length: 130 }, (_, id) => ({ id, body: "A remark", internal: id === 5 })));
  for (const text of ["first", "second"]) await keepComment(ciJobOf(env, undefined).forge(), 7, "proofline", text);
  expect(comments.slice(130)).toEqual([{ id: 1001, body: "<!-- proofline -->\nsecond" }]);
});
