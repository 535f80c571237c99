import { expect, test } from "vitest";
import { setup } from "../../../../../src/runners/node/setup.ts";
import { additionsBy } from "../../../../support/owner-pattern.ts";

const additionsTo = additionsBy("node", setup);
const to = (scripts, more) =>
  additionsTo({ "package.json": JSON.stringify({ scripts, engines: { node: ">=20" }, ...more }) });

test("gives owner files a command of their own, with the script's flags and variables", () => {
  const test = "tsc && TZ=UTC node --import tsx --test --test-reporter junit test/*.ts";
  expect(JSON.parse(to({ test })[0].text).scripts).toEqual({
    test,
    posttest: `files=$(find ucases -name '*_unit.*[jt]s' 2>/dev/null); [ -z "$files" ] || TZ=UTC node --import=tsx --test $files`,
  });
});

test("leaves alone a script that names owner files", () => {
  expect(to({ test: 'node --test "**/*.test.js" "ucases/**/*_unit.js"' })).toEqual([]);
});

test.each([
  [{ test: "node --test", posttest: "eslint ." }, {}],
  [{ test: "dotenv -- node --test" }, {}],
  [{ test: "node --test" }, { packageManager: "yarn@4.1.0" }],
  [{}, {}],
])("says what to add to %j with %j", (scripts, more) => {
  expect(to(scripts, more)).toEqual([{ path: "package.json", what: expect.stringContaining("node --test $files") }]);
});
