#!/usr/bin/env node
const args: string[] = process.argv.slice(2);
const [command, hook] = args;

if (command === "hook" && args.length === 2 && (hook === "pre-tool" || hook === "stop")) {
  // No `import` on this path: each costs a hook a tenth of its time.
  process.getBuiltinModule("node:module").createRequire(import.meta.url)(`../guard/hooks/${hook}.cjs`);
} else {
  const { runProgram } = await import("./program.ts");
  await runProgram(args);
}
