// Code that runs inside someone else's test process is bundled: one file loads faster there, once per test file,
// and needs nothing from the project's module resolution. `*.entry.ts` becomes ESM, `*.entry.cts` CommonJS.
import { build } from "esbuild";
import { globSync } from "glob";

const bundle = (pattern, format, extension) =>
  build({
    entryPoints: globSync(pattern),
    outbase: "src",
    outdir: "dist",
    outExtension: { ".js": extension },
    bundle: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format,
    logLevel: "warning",
  });

await Promise.all([bundle("src/**/*.entry.ts", "esm", ".js"), bundle("src/**/*.entry.cts", "cjs", ".cjs")]);
