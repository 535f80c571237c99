import { expect, test } from "vitest";
import { openCheckout } from "../../../../../src/formats/paths/checkout.ts";
import { parseMap } from "../../../../../src/formats/paths/plain.ts";
import { type Named, resolvePaths } from "../../../../../src/formats/paths/resolve.ts";
import { scratch } from "../../../../support/scratch.ts";

const EMPTY = [
  ...["main.c", "src/a.c", "lib/src/a.c", "src/my café.c", "index.js", "services/api/src/app.js"],
  ...["packages/a/src/index.js", "packages/b/src/index.js", "api/views.py", "jobs/views.py", "src/shop/cart.py"],
  ...[
    "backend/cart/cart.go",
    "cart/cart.go",
    "core/src/main/java/com/shop/Cart.java",
    "web/src/main/java/com/shop/Cart.java",
  ],
  ...["core/src/main/java/com/shop/Tax.java", "app/src/main/kotlin/pay/Pay.kt", "app/src/main/kotlin/Main.kt"],
];
const root = scratch({
  ...Object.fromEntries(EMPTY.map((path) => [path, ""])),
  "backend/go.mod": "module example.com/shop/v2\n",
  "app/src/main/kotlin/x/Util.kt": "package com.shop.text\n",
  "app/src/main/kotlin/y/Util.kt": "package com.shop.math\n",
});
const checkout = openCheckout(root);

async function resolved(names: (string | Named)[], folder?: string, rules: string[] = []) {
  const named = names.map((each) => (typeof each === "string" ? { path: each } : each));
  const answers = await resolvePaths(named, { checkout, map: parseMap(rules), folder });
  return answers.map(({ kind, path }) => (kind === "found" ? path : kind));
}

test.each<[string | Named, string]>([
  ["./build/../src/a.c", "src/a.c"],
  ["../src/a.c", "src/a.c"],
  ["/home/runner/work/shop/shop/src/a.c", "src/a.c"],
  ["/ci/lib/src/a.c", "lib/src/a.c"],
  ["/ci/shop/main.c", "main.c"],
  ["d:\\a\\shop\\src\\a.c", "src/a.c"],
  ["D:\\a\\shop\\SRC\\A.C", "src/a.c"],
  ["\\\\server\\share\\src\\a.c", "src/a.c"],
  ["file:///C:/ci/src/my%20caf%C3%A9.c?v=2", "src/my café.c"],
  ["/Users/ci/src/my cafe\u0301.c", "src/my café.c"],
  ["/app/src/app.js", "services/api/src/app.js"],
  ["/venv/lib/site-packages/shop/cart.py", "src/shop/cart.py"],
  ["example.com/shop/v2/cart/cart.go", "backend/cart/cart.go"],
  ["com/shop/Tax.java", "core/src/main/java/com/shop/Tax.java"],
  [{ path: "com/shop/Cart.java", modules: ["all", "web"] }, "web/src/main/java/com/shop/Cart.java"],
  ["com/shop/pay/Pay.kt", "app/src/main/kotlin/pay/Pay.kt"],
  ["com/shop/Main.kt", "app/src/main/kotlin/Main.kt"],
  ["com/shop/math/Util.kt", "app/src/main/kotlin/y/Util.kt"],
  [{ path: "views.py", bases: ["C:\\ci\\jobs\\", "/ci/other"] }, "jobs/views.py"],
  [{ path: "views.py", bases: ["/ci/api", "/ci/jobs"] }, "ambiguous"],
  ["com/shop/Cart.java", "ambiguous"],
  ["src/index.js", "ambiguous"],
  ["/app/src/index.js", "ambiguous"],
  ["com/shop/other/Tax.java", "absent"],
  ["com/shop/cart/Pay.kt", "absent"],
  ["/ci/shop/node_modules/left-pad/index.js", "foreign"],
  ["/usr/include/main.c", "foreign"],
])("%j is %s", async (name, expected) => {
  expect(await resolved([name])).toEqual([expected]);
});

test("a file that the checkout lacks is not taken for its namesake, once other paths show the root", async () => {
  const paths = ["/ci/src/a.c", "/ci/api/views.py", "/ci/generated/main.c", "/ci/old/src/app.js"];
  expect(await resolved(paths)).toEqual(["src/a.c", "api/views.py", "absent", "absent"]);
});

test("a path under the root itself needs no search", async () => {
  expect(await resolved([`${root}/src/a.c`, `${root}/gone/main.c`])).toEqual(["src/a.c", "absent"]);
});

test("a relative path starts from the package that holds the input", async () => {
  expect(await resolved(["src/index.js"], "packages/b/coverage")).toEqual(["packages/b/src/index.js"]);
});

test("a map fits whole folders, the longest first", async () => {
  const rules = ["/app=packages/a", "/app/b=packages/b", "C:\\w=jobs", "=packages/b"];
  const paths = ["/app/src/index.js", "/app/b/src/index.js", "/apps/src/index.js", "c:\\w\\views.py", "src/index.js"];
  const [a, b] = ["packages/a/src/index.js", "packages/b/src/index.js"];
  expect(await resolved(paths, undefined, rules)).toEqual([a, b, "ambiguous", "jobs/views.py", b]);
});

test("with no checkout a path is only made plain", async () => {
  const answers = await resolvePaths([{ path: ".\\src\\a.c" }], { checkout: undefined, map: [], folder: undefined });
  expect(answers).toEqual([{ kind: "absent", path: "src/a.c" }]);
});

test("namesakes in two modules stay apart when the source is not at hand", async () => {
  const names = ["core", "web"].map((group) => ({ path: "com/A.java", modules: ["all", group] }));
  const answers = await resolvePaths(names, { checkout: undefined, map: [], folder: undefined });
  expect(answers.map(({ path }) => path)).toEqual(["core/com/A.java", "web/com/A.java"]);
});

test("does not take a dependency's Go file for the project's namesake", async () => {
  const paths = ["example.com/shop/v2/cart/cart.go", "github.com/other/lib/cart/cart.go"];
  expect(await resolved(paths)).toEqual(["backend/cart/cart.go", "foreign"]);
});

test("drops the query that webpack adds to a source's path", async () => {
  expect(await resolved(["webpack://shop/./src/a.c?5f2e"])).toEqual(["src/a.c"]);
});
