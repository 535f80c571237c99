import { expect, test } from "vitest";
import { configStyle as jest } from "../../../../../src/runners/jest/setup.ts";
import { editOptions } from "../../../../../src/runners/setup/config-options.ts";
import { turnOn } from "../../../../../src/runners/setup/restore-mocks.ts";
import { configStyle as vitest } from "../../../../../src/runners/vitest/setup.ts";

const withMocksRestored = (style, path, text) =>
  editOptions(style, path, text, (all) => turnOn(style.mockSettings, all));
const ON = "restoreMocks: true, unstubGlobals: true, unstubEnvs: true";

test.each([
  ["export default {}", `export default { test: { ${ON} } }`],
  ["export default defineConfig({ test: { a: 1 } })", `export default defineConfig({ test: { a: 1, ${ON} } })`],
  ["export default { test: { restoreMocks: false } }", `export default { test: { ${ON} } }`],
  [
    "const test = {}; export default { test } satisfies C",
    `const test = { ${ON} }; export default { test } satisfies C`,
  ],
  [
    "export default defineConfig(() => ({ test: { ...t } }))",
    `export default defineConfig(() => ({ test: { ...t, ${ON} } }))`,
  ],
  [
    "export default mergeConfig(base, defineConfig({}))",
    `export default mergeConfig(base, defineConfig({ test: { ${ON} } }))`,
  ],
  [
    "export default { test: { projects: [{ test: {} }] } }",
    `export default { test: { projects: [{ test: { ${ON} } }], ${ON} } }`,
  ],
])("edits %s, once", (before, text) => {
  expect(withMocksRestored(vitest, "vitest.config.ts", before)).toMatchObject({ text, complete: true });
  expect(withMocksRestored(vitest, "vitest.config.ts", text).text).toBe(text);
});

test.each([
  "export { default } from './base'",
  "export default { ...base }",
  "export default { test: shared() }",
  "export default {",
])("leaves %s alone, and says so", (text) => {
  expect(withMocksRestored(vitest, "vitest.config.ts", text)).toMatchObject({ text, complete: false });
});

test("keeps the layout, the line endings and a comment's place", () => {
  const { text } = withMocksRestored(jest, "jest.config.js", "module.exports = {\r\n\tverbose: true // loud\r\n};");
  expect(text).toBe("module.exports = {\r\n\tverbose: true, // loud\r\n\trestoreMocks: true\r\n};");
});

test("edits Jest's part of a package.json, and names its projects", () => {
  const { text, projects } = withMocksRestored(
    jest,
    "package.json",
    '{\n  "jest": {\n    "projects": ["a/*"]\n  }\n}\n',
  );
  expect([JSON.parse(text), projects]).toEqual([{ jest: { projects: ["a/*"], restoreMocks: true } }, ["a/*"]]);
});

test("gives a Vite config the types for its new key", () => {
  expect(withMocksRestored(vitest, "vite.config.ts", "export default {}").text).toMatch(
    /^\/\/\/ <reference types="vitest\/config"/,
  );
});
