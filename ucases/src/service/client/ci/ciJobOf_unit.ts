import { join } from "node:path";
import { expect, test } from "vitest";
import { ciJobOf } from "../../../../../src/service/client/ci.ts";
import { scratch } from "../../../../support/scratch.ts";

function gitHub(event: object | string, env = {}) {
  const path = join(scratch({ "event.json": typeof event === "string" ? event : JSON.stringify(event) }), "event.json");
  return {
    GITHUB_ACTIONS: "true",
    GITHUB_SHA: "built",
    GITHUB_WORKFLOW: "CI",
    GITHUB_JOB: "unit",
    GITHUB_RUN_ATTEMPT: "2",
    GITHUB_EVENT_PATH: path,
    ...env,
  };
}
const pull = (from: string) => ({
  pull_request: {
    number: 7,
    head: { sha: "head", ref: "main", label: "fork:main", repo: { full_name: from } },
    base: { sha: "base", repo: { full_name: "acme/shop" } },
  },
});

test("outside CI there is no job", () => {
  expect(ciJobOf({ CI: "true" }, undefined)).toBeUndefined();
});

test("a GitHub push has its branch, and a tag has none", () => {
  expect(ciJobOf(gitHub({}, { GITHUB_REF: "refs/heads/a/b" }), undefined)).toMatchObject({
    commit: "built",
    branch: "a/b",
    suite: "CI/unit",
    attempt: 2,
  });
  expect(ciJobOf(gitHub({}, { GITHUB_REF: "refs/tags/v1" }), undefined).branch).toBeUndefined();
});

test("a fork's main is not our main", () => {
  expect(ciJobOf(gitHub(pull("acme/shop")), "built")).toMatchObject({
    branch: "main",
    pullRequest: { number: 7, head: "head" },
  });
  expect(ciJobOf(gitHub(pull("fork/shop")), "built").branch).toBe("fork:main");
});

test("pull_request_target is a pull request only where its code was checked out", () => {
  const env = gitHub(pull("fork/shop"), { GITHUB_EVENT_NAME: "pull_request_target" });
  expect([ciJobOf(env, "built").pullRequest, ciJobOf(env, "head").pullRequest.number]).toEqual([undefined, 7]);
});

test("a damaged event file is named", () => {
  expect(() => ciJobOf(gitHub("{"), undefined)).toThrow(/event.json cannot be read/);
});

test("GitLab's parallel jobs are shards, and those of a matrix are not", () => {
  const env = { GITLAB_CI: "true", CI_NODE_INDEX: "2", CI_NODE_TOTAL: "3", CI_JOB_ID: "9000000001" };
  expect(ciJobOf({ ...env, CI_JOB_NAME: "test 2/3" }, undefined)).toMatchObject({
    group: "test",
    shard: { index: 2, count: 3 },
    attempt: 9000000001,
  });
  expect(ciJobOf({ ...env, CI_JOB_NAME: "test: [22]" }, undefined)).toMatchObject({
    suite: "test: [22]",
    shard: undefined,
  });
});

test("a merged-results pipeline has both the head and the merge commit", () => {
  const env = {
    GITLAB_CI: "true",
    CI_COMMIT_SHA: "merge",
    CI_MERGE_REQUEST_IID: "4",
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: "head",
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "topic",
  };
  expect(ciJobOf(env, undefined)).toMatchObject({
    commit: "merge",
    branch: "topic",
    pullRequest: { number: 4, head: "head" },
  });
});
