// A hook runs on every tool call, so each is one CommonJS file: Node loads that faster than any tree of modules.
import { build } from "esbuild";

const bundle = (name, check) =>
  build({
    stdin: {
      contents: `import { answerHook } from "./answer.ts"; import { ${check} } from "./${name}.ts";
        process.exitCode = answerHook("${name}", ${check});`,
      resolveDir: "src/agents/hooks",
    },
    outfile: `dist/agents/hooks/${name}.cjs`,
    bundle: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format: "cjs",
    logLevel: "warning",
  });

await Promise.all([bundle("pre-tool", "preTool"), bundle("stop", "stop")]);
