import { expect, test } from "vitest";
import { setup } from "../../../../../src/runners/vitest/setup.ts";
import { additionsBy } from "../../../../support/owner-pattern.ts";

const additionsTo = additionsBy("vitest", setup);
const OWNERS = '"ucases/**/*_unit.?(c|m)[jt]s?(x)"';
const BOTH = `include: ["**/*.{test,spec}.?(c|m)[jt]s?(x)", ${OWNERS}]`;
const to = (config, more) => additionsTo({ "vitest.config.ts": config, ...more });

test.each([
  ["export default {}", `export default { test: { ${BOTH} } }`],
  [
    'export default defineConfig({ test: { include: ["src/*.test.ts"] } })',
    `export default defineConfig({ test: { include: ["src/*.test.ts", ${OWNERS}] } })`,
  ],
  ["export default { test: { include } }", `export default { test: { include: [...include, ${OWNERS}] } }`],
  [
    "export default { test: { include: configDefaults.include } }",
    `export default { test: { include: [...configDefaults.include, ${OWNERS}] } }`,
  ],
  [
    '\uFEFFexport default { test: { include: [\r\n  "a", // own\r\n] } }',
    `\uFEFFexport default { test: { include: [\r\n  "a", // own\r\n  ${OWNERS},\r\n] } }`,
  ],
  [
    'export default { test: { projects: [{ test: { include: ["a"] } }, { test: { include: ["b"] } }] } }',
    `export default { test: { projects: [{ test: { include: ["a", ${OWNERS}] } }, { test: { include: ["b"] } }] } }`,
  ],
])("adds the pattern to %j, and keeps those that held", (before, text) => {
  expect(to(before)).toMatchObject([{ path: "vitest.config.ts", text }]);
});

test.each([
  'export default { test: { include: ["**/*.ts"] } }',
  'export default { test: { projects: [{}, { test: { include: ["ucases/**/*_unit.ts"] } }] } }',
  'export default make("ucases/**/*_unit.ts")',
])("leaves %j alone, as it has owner files already", (config) => {
  expect(to(config)).toEqual([]);
});

test.each([
  "export default { test: { ...shared } }",
  "export default companyConfig({ test: {} })",
  'export default { test: { dir: "src" } }',
  "export default { test: { include: patterns() } }",
  "export default {",
])("says what to add to %j, where an edit could change which tests run", (config) => {
  expect(to(config)).toEqual([{ path: "vitest.config.ts", what: expect.stringContaining(OWNERS) }]);
});

test("edits a merged config only where its base sets no patterns", () => {
  const merged = 'import base from "./vite.config";\nexport default mergeConfig(base, defineConfig({ test: {} }))';
  expect(to(merged, { "vite.config.ts": "export default {}" })[0].text).toContain(BOTH);
  expect(to(merged, { "vite.config.ts": 'export default { test: { include: ["a"] } }' })[0].text).toBeUndefined();
});

test("follows the script to its config, and tells of a filter that would hide owner files", () => {
  const scripts = (test) => ({
    "package.json": JSON.stringify({ scripts: { test } }),
    "unit.config.ts": "export default {}",
  });
  expect(to("export default {}", scripts("vitest run -c unit.config.ts --pool forks")).map(({ path }) => path)).toEqual(
    ["unit.config.ts"],
  );
  expect(to("export default {}", scripts("vitest run --coverage src")).at(-1)).toEqual({
    path: "package.json",
    what: expect.stringContaining("ucases/"),
  });
});

test("reaches the owner files of packages that the root runs", () => {
  expect(additionsTo({}, true)).toMatchObject([
    { path: "vitest.config.mjs", text: expect.stringContaining('"**/ucases/**') },
  ]);
});
