#!/usr/bin/env node
const args: string[] = process.argv.slice(2);
const { runProgram } = await import("./program.ts");
await runProgram(args, (name) => import(`./commands/${name}.js`));

export {};
