import { expect, test } from "vitest";
import { lcov, localService, sha } from "../../../../support/service.ts";

test("metrics need their own scope, and name routes but no project", async () => {
  const api = await localService();
  await api.upload("shop", sha("a"), lcov([1]));
  expect((await api.call("GET", "/metrics", { token: await api.tokenFor("shop", ["admin"]) })).status).toBe(403);
  const { token } = await api.json("POST", "/api/v1/tokens", { body: { name: "prometheus", scopes: ["metrics"] } });
  expect((await api.call("GET", "shop", { token })).status).toBe(404);

  const text = await (await api.call("GET", "/metrics", { token })).text();
  const route = 'route="/api/v1/projects/:project/commits/:sha/uploads"';
  expect(text).toContain(`proofline_requests_total{method="POST",${route},status="200"} 1\n`);
  expect(text).toContain(`proofline_request_seconds_bucket{le="+Inf",${route}} 1\n`);
  expect(text).toContain('proofline_uploads_total{result="stored"} 1\n');
  expect(text).not.toContain("shop");
});

test("the OpenAPI document needs no token, and has the schemas that check requests", async () => {
  const { paths, components } = await (await localService()).json("GET", "/api/v1/openapi.json", { token: null });
  const commit = "/api/v1/projects/{project}/commits/{sha}";
  const names = paths[`${commit}/uploads`].post.parameters.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["project", "sha", "branch", "suite", "shard", "attempt", "test"]));
  expect(paths[commit].get.responses[200].content["application/json"].schema.required).toContain("verdict");
  expect(components.schemas.Problem.required).toContain("detail");
});
