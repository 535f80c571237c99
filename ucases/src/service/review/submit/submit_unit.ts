import { expect, test } from "vitest";
import { submissionSchema, submit } from "../../../../../src/service/review/submit.ts";
import { findProject } from "../../../../../src/service/store/projects.ts";
import { commit } from "../../../../support/git.ts";
import { desk, remote } from "../../../../support/review.ts";

const file = { path: "specs/src/cart/total_unit.js", content: "test();" };
const api = await desk({}, remote({ "proofline.config.json": '{ "conventions": { "folder": "specs" } }' }));
const project = await findProject(api.service.db, "shop");
const send = (body: object) => submit(api.service, project, submissionSchema.parse(body), "agent");

test("the owner comes from the path, claims of results are dropped, and a repeat makes no second candidate", async () => {
  const body = { files: [{ ...file, owner: "src/pay#charge", facts: { outcome: "passed" } }], state: "approved" };
  const [candidate] = await send(body);
  expect(candidate).toMatchObject({
    state: "submitted",
    target: "src/cart",
    name: "total",
    facts: null,
    sha: api.repo.first,
  });
  expect(await send(body)).toEqual([candidate]);
});

test("the commit's own config names the test folder, and one refused file keeps the others out", async () => {
  const files = [
    { ...file, content: "other();" },
    { ...file, path: "ucases/src/cart/total_unit.js" },
  ];
  await expect(send({ files })).rejects.toMatchObject({
    status: 422,
    message: expect.stringMatching(/^ucases.*outside the test folder/),
  });
  expect((await api.json("GET", "shop/candidates")).total).toBe(1);
});

test("a branch or commit that the repository lacks is named", async () => {
  await expect(send({ files: [file], branch: "gone" })).rejects.toThrow("has no branch gone");
  await expect(send({ files: [file], sha: commit(api.repo.clone) })).rejects.toThrow("is not on branch main");
});
