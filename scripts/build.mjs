// Builds dist/, which mirrors src/ file for file so that a command loads only what it uses.
// Each file in scripts/build/ then adds its part: bundles, templates, schemas.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "-p", "tsconfig.json", "--noCheck"], { stdio: "inherit" });
for (const entry of ["bin.cjs", "main.js"]) chmodSync(`dist/cli/${entry}`, 0o755);

await Promise.all(readdirSync("scripts/build").map((step) => import(`./build/${step}`)));
