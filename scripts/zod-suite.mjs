// zod's own test suite, from its published package: a real suite that nobody here wrote.
import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installed } from "./installed.mjs";

/** These need packages that zod does not publish with. */
const LEFT_OUT = /\/(polyfill-collision|treeshake|file|redos|to-json-schema)\.test\.ts$/;

/** A new project folder with zod's source and tests, for the caller to remove. */
export function zodSuite() {
  const cache = installed("zod@4.6.7", "vitest@4", "@vitest/coverage-v8@4", "@vitest/coverage-istanbul@4");
  const root = mkdtempSync(join(cache, "suite-"));
  const source = join(root, "src");
  cpSync(join(cache, "node_modules/zod/src"), source, { recursive: true, filter: (path) => !LEFT_OUT.test(path) });
  const config = `export default {
    resolve: {
      alias: [
        { find: /^zod\\/compile$/, replacement: ${JSON.stringify(join(source, "compile.ts"))} },
        { find: /^zod(\\/.+)?$/, replacement: ${JSON.stringify(`${source}$1/index.ts`)} },
      ],
    },
    test: { include: ["src/**/*.test.ts"], silent: true },
  };`;
  writeFileSync(join(root, "vitest.config.js"), config);
  writeFileSync(join(root, "package.json"), '{ "type": "module", "scripts": { "test": "vitest run" } }');
  return root;
}
