// The grammars' packages also hold native addons. Only their WebAssembly and licences ship, so users build nothing.
import { copyFileSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const PACKAGES = { lua: "@tree-sitter-grammars/tree-sitter-lua", python: "tree-sitter-python", go: "tree-sitter-go" };

mkdirSync("dist/grammars", { recursive: true });
for (const [name, from] of Object.entries(PACKAGES)) {
  const folder = dirname(createRequire(import.meta.url).resolve(`${from}/package.json`));
  copyFileSync(join(folder, `tree-sitter-${name}.wasm`), `dist/grammars/${name}.wasm`);
  copyFileSync(join(folder, name === "lua" ? "LICENSE.md" : "LICENSE"), `dist/grammars/${name}.LICENSE`);
}
