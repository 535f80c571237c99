// The two files that `init` puts in a project, so that its hooks answer before anything is installed.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { readNotices } from "../notices.mjs";

/** They are no part of the user's code, so the user's linters should pass them over. */
const UNLINTED =
  "/* eslint-disable */\n// biome-ignore-all lint: generated\n// biome-ignore-all format: generated\n// deno-lint-ignore-file\n";

const INSTALLED = "node_modules/proofline/dist/agents/hooks/stop.cjs";

const { metafile, outputFiles } = await build({
  stdin: {
    contents: `import { answerPreTool } from "./pre-tool.ts"; import { answerStop } from "./stop-event.ts";
      process.argv[3] === "stop" ? answerStop() : answerPreTool();`,
    resolveDir: "src/agents/hooks",
  },
  bundle: true,
  minify: true,
  lineLimit: 200,
  platform: "node",
  target: "node20",
  format: "cjs",
  // The hooks find the package's other files from their own place. The copy must not look above the project for them.
  define: { "import.meta.url": "installedUrl" },
  banner: {
    js: `"use strict";\nconst installedUrl = require("node:url").pathToFileURL(__dirname + "/../${INSTALLED}");`,
  },
  metafile: true,
  write: false,
  logLevel: "warning",
});

const notices = readNotices(Object.keys(metafile.inputs)).replaceAll("\r\n", "\n");
const header =
  "// Written by `proofline init`: a copy of Proofline's hooks, for a clone where it is not installed yet.\n";
writeFileSync("dist/agents/setup/standalone.cjs", `${UNLINTED}${header}${outputFiles[0].text}/*\n${notices}*/\n`);
writeFileSync("dist/agents/setup/launcher.cjs", UNLINTED + readFileSync("templates/launcher.cjs", "utf8"));
