// A hook runs on every tool call of an agent, and `run` and `merge` would wait for hundreds of modules before they start.
// So each of them also comes as one CommonJS file, which `cli/bin.cts` prefers.
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { readNotices } from "../notices.mjs";

const command = (name) => `import { runProgram } from "./program.ts"; import * as command from "./commands/${name}.ts";
  void runProgram(process.argv.slice(2), async () => command);`;
const hook = (file, answer) => `import { ${answer} } from "./${file}.ts"; ${answer}();`;

const BUNDLES = {
  "cli/run": command("run"),
  "cli/merge": command("merge"),
  "agents/hooks/pre-tool": hook("pre-tool", "answerPreTool"),
  "agents/hooks/stop": hook("stop-event", "answerStop"),
};

/** These find files of their own, or are seldom needed. */
const EXTERNAL = ["oxc-parser", "web-tree-sitter", "v8-to-istanbul"];

/** The parsers find their own files and share no state with a command, so they stay where they are. */
const parsersStay = {
  name: "parsers-stay",
  setup({ onResolve }) {
    onResolve({ filter: /\/source\/outline\.ts$/ }, () => ({ path: "../source/outline.js", external: true }));
  },
};

/** `z` leads to zod's messages in every language, a seventh of the bundle. Those in English are imported by name. */
const noLocales = {
  name: "no-locales",
  setup({ onLoad }) {
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {};" }));
  },
};

async function bundle([name, contents]) {
  const { metafile } = await build({
    stdin: { contents, resolveDir: `src/${dirname(name)}` },
    outfile: `dist/${name}.cjs`,
    bundle: true,
    // `merge` needs few of its libraries, and starts sooner with less text to read. To find one costs a hook more.
    ...(name === "cli/run"
      ? { external: EXTERNAL, plugins: [noLocales], minifyWhitespace: true, lineLimit: 200 }
      : name === "cli/merge"
        ? { packages: "external", plugins: [parsersStay] }
        : { minifyWhitespace: true, lineLimit: 200 }),
    mainFields: ["module", "main"],
    platform: "node",
    target: "node20",
    format: "cjs",
    define: { "import.meta.url": "thisBundle.url" },
    banner: {
      js: '"use strict";\nconst thisBundle = { get url() { return require("node:url").pathToFileURL(__filename); } };',
    },
    metafile: true,
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}

const inputs = await Promise.all(Object.entries(BUNDLES).map(bundle));
writeFileSync("dist/cli/run.LICENSES.txt", readNotices(inputs.flat()));
