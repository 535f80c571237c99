import { expect, test } from "vitest";
import { configSchema } from "../../../../src/model/config.ts";
import { isSourcePath } from "../../../../src/source/kinds.ts";

const defaults = configSchema.parse({});

test.each([
  "index.js",
  "src/cart.tsx",
  "lib/a.cjs",
  "test-utils/src/render.ts",
  "src/build/step.ts",
  "src/app.config.ts",
  "src/test-error.ts",
  "lib/type-spec.js",
  "packages/a/src/latest.mts",
  "shop/cart.py",
  "build/step.go",
  "test_helpers.go",
  "api/pod_spec.go",
  "hash/sum_amd64.s",
])("%s is source", (path) => expect(isSourcePath(path, defaults)).toBe(true));

test.each([
  "_examples/hello/main.go",
  ...[
    "src/a.test.ts",
    "src/__tests__/a.ts",
    "test/a.js",
    "pkg/ucases/support.ts",
    "a_test.go",
    "test.js",
    "src/test_cart.py",
    "src/a.stories.tsx",
  ],
  ...[
    "src/a.d.ts",
    "dist/a.js",
    "types/index.tst.ts",
    "bench.js",
    "packages/a/build/a.js",
    "vite.config.ts",
    ".eslintrc.cjs",
    "lib/a.min.js",
    "README.md",
  ],
])("%s is not source", (path) => expect(isSourcePath(path, defaults)).toBe(false));

test("the config's globs replace the defaults, but never make a test source", () => {
  const config = configSchema.parse({ sources: { include: ["dist"], exclude: ["**/old.js"] } });
  const paths = ["dist/a.js", "dist/old.js", "dist/a.test.js", "src/a.js"];
  expect(paths.filter((path) => isSourcePath(path, config))).toEqual(["dist/a.js"]);
});
