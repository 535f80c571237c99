// `run` waits for its modules before it can start any test, and there are some three hundred of them, half in
// libraries. So it also comes as one CommonJS file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** These find files of their own, or are seldom needed. */
const external = ["oxc-parser", "web-tree-sitter", "v8-to-istanbul"];

const parsersStay = {
  name: "parsers-stay",
  setup({ onResolve }) {
    onResolve({ filter: /\/source\/outline\.ts$/ }, () => ({ path: "../source/outline.js", external: true }));
  },
};

const { metafile } = await build({
  stdin: {
    contents: `import { runProgram } from "./program.ts"; import * as run from "./commands/run.ts";
      void runProgram(process.argv.slice(2), async () => run);`,
    resolveDir: "src/cli",
  },
  outfile: "dist/cli/run.cjs",
  bundle: true,
  external,
  mainFields: ["module", "main"],
  platform: "node",
  target: "node20",
  format: "cjs",
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename);' },
  plugins: [parsersStay],
  metafile: true,
  logLevel: "warning",
});

// Copies of a library travel with its notice.
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[sc]e/i.test(name))
    .map((name) => `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync("dist/cli/run.LICENSES.txt", notices.join("\n\n"));
