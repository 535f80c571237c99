import { expect, test } from "vitest";
import { withProbeAccess } from "../../../../../../src/runners/deno/collect/permissions.ts";

test("adds nothing where all is allowed, as a list would narrow it", () => {
  expect(withProbeAccess(["--allow-all"], [], "/pack", "/logs")).toEqual(["--allow-all"]);
  expect(withProbeAccess(["--allow-read"], [], "/pack", "/logs")).toEqual(["--allow-read", "--allow-write=/logs"]);
});

test("repeats the paths of a permission set, which a flag would replace", () => {
  const configs = [{ folder: "/app", permissions: { ci: { read: ["./data"], write: { allow: true } } } }];
  expect(withProbeAccess(["--permission-set=ci"], configs, "/pack", "/logs")).toEqual([
    "--permission-set=ci",
    "--allow-read=/app/data,/pack",
  ]);
});

test("allows nothing but the logs where all writing is denied", () => {
  const flags = withProbeAccess(["--allow-all", "--deny-write"], [], "/pack", "/logs");
  expect(flags.filter((flag) => /allow-(all|write|net)/.test(flag))).toEqual(["--allow-net", "--allow-write=/logs"]);
});
