// Fails when a folder of src/ imports one that docs/architecture.md does not allow it.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "glob";
import { parseSync } from "oxc-parser";

const BELOW_GUARD = ["model", "system", "source", "ownership", "formats", "collect", "analyse", "mutate", "render"];
const MAY_IMPORT = {
  model: [],
  system: ["model"],
  source: ["model"],
  ownership: ["model"],
  formats: ["model", "source"],
  collect: ["model", "system", "source", "ownership", "formats"],
  analyse: ["model", "ownership"],
  mutate: ["model", "system", "source", "ownership", "formats", "collect"],
  render: ["model", "system"],
  guard: BELOW_GUARD,
  service: [...BELOW_GUARD, "guard"],
  cli: [...BELOW_GUARD, "guard", "service"],
};

function specifiersOf(file) {
  const text = readFileSync(file, "utf8");
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  return [
    ...staticImports.map((each) => each.moduleRequest.value),
    ...staticExports.flatMap((each) => each.entries.map((entry) => entry.moduleRequest?.value ?? "")),
    ...dynamicImports.map(({ moduleRequest }) => text.slice(moduleRequest.start + 1, moduleRequest.end - 1)),
  ];
}

for (const file of globSync("src/*/**/*.{ts,cts}", { posix: true })) {
  const from = file.split("/")[1];
  for (const specifier of specifiersOf(file).filter((each) => each.startsWith("."))) {
    const to = posix.join(posix.dirname(file), specifier).split("/")[1];
    if (to === from || MAY_IMPORT[from]?.includes(to)) continue;
    console.error(`${file}: src/${from} may not import src/${to} (${specifier})`);
    process.exitCode = 1;
  }
}
