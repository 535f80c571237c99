import { expect, test } from "vitest";
import { methodOf } from "../../../../src/collect/method.ts";
import { configSchema } from "../../../../src/model/config.ts";

const EACH = { each: "lua {file}", coverage: "c{n}", jobs: 4 };

test.each([
  [{}, {}, { kind: "runners" }],
  [{}, EACH, { kind: "each", ...EACH }],
  [{ coverage: "one" }, EACH, { kind: "each", ...EACH, coverage: "one", jobs: 1 }],
  [{ runner: "jest" as const }, EACH, { kind: "runners" }],
  [{ command: "mocha" }, { runner: "jest" }, { kind: "command", command: "mocha" }],
])("the flags %j over the config %j give %j", (flags, config, method) => {
  expect(methodOf(flags, configSchema.parse(config))).toEqual(method);
});

test.each([
  [{ command: "mocha", each: "x {file}" }, {}, "--command and --each are two ways"],
  [{}, { ...EACH, runner: "jest" }, '"runner" and "each" are two ways'],
  [{ each: "x {file}" }, {}, "needs --coverage"],
  [{ jobs: 2 }, {}, "go with --each"],
  [{ command: " " }, {}, "is empty"],
])("the flags %j with the config %j are refused", (flags, config, words) => {
  expect(() => methodOf(flags, configSchema.parse(config))).toThrow(words);
});
