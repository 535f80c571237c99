#!/usr/bin/env node
// CommonJS, because starting Node's module loader alone costs a third of the time that a hook may add.
const [command, hook, ...rest] = process.argv.slice(2);

if (command === "hook" && rest.length === 0 && (hook === "pre-tool" || hook === "stop")) {
  require(`../agents/hooks/${hook}.cjs`);
} else if (command === "merge" || command === "run") {
  require(`./${command}.cjs`);
} else {
  void import("./main.ts");
}
