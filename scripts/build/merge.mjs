// Loading forty modules takes as long as merging a hundred megabytes, so `merge` also comes as one CommonJS file.
import { build } from "esbuild";

/** The parsers find their own files and share no state with a merge, so they stay where they are. */
const parsersStay = {
  name: "parsers-stay",
  setup({ onResolve }) {
    onResolve({ filter: /\/source\/outline\.ts$/ }, () => ({ path: "../source/outline.js", external: true }));
  },
};

await build({
  stdin: {
    contents: `import { runProgram } from "./program.ts"; import * as merge from "./commands/merge.ts";
      void runProgram(process.argv.slice(2), async () => merge);`,
    resolveDir: "src/cli",
  },
  outfile: "dist/cli/merge.cjs",
  bundle: true,
  packages: "external",
  platform: "node",
  target: "node20",
  format: "cjs",
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename);' },
  plugins: [parsersStay],
  logLevel: "warning",
});
