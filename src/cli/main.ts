#!/usr/bin/env node
const args: string[] = process.argv.slice(2);
const [command, hook] = args;

if (command === "hook" && args.length === 2 && (hook === "pre-tool" || hook === "stop")) {
  const { answerHook } = await import("../guard/hooks/answer.entry.ts");
  process.exitCode = answerHook(hook);
} else {
  const { runProgram } = await import("./program.ts");
  await runProgram(args);
}

export {};
