import { expect, test } from "vitest";
import { jobEnvironment } from "../../../../../../src/service/review/worker/environment.ts";

test("no variable reaches a test but the few that start a program, and an install gets only those named for it", () => {
  const env = {
    PATH: "/bin",
    HOME: "secret",
    PROOFLINE_TOKEN: "secret",
    DATABASE_URL: "secret",
    NODE_OPTIONS: "secret",
    NPM_TOKEN: "secret",
  };
  const leaked = (step: "install" | "test") =>
    Object.entries(jobEnvironment(env, step, { cache: "/c", store: "/s", job: "/j" }, ["NPM_TOKEN"])).flatMap(
      ([name, value]) => (value === "secret" || value === "/bin" ? name : []),
    );
  expect([leaked("test"), leaked("install")]).toEqual([["PATH"], ["PATH", "NPM_TOKEN"]]);
});
