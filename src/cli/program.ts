import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { messageOf, UsageError } from "../model/errors.ts";
import { EXIT } from "../model/words.ts";
import { distPath } from "../system/package-files.ts";

/** Each has a file in `commands/` that exports `define`. Only the one that was asked for is loaded. */
const COMMANDS_BY_TASK: Record<string, Record<string, string>> = {
  "Prove a change": {
    check: "Judge the change in the working tree by running old and new tests on old and new code",
  },
  "Measure a suite": {
    run: "Run the suite once, and report what each test really did",
    report: "Merge coverage or evidence files of any format, and report",
    merge: "Merge coverage or evidence files into one file",
  },
  "Understand the result": {
    next: "List what to do next, most urgent first",
    explain: "Say what a finding means, or why a test stands where it does",
    who: "List the tests that ran a line or a function",
    affected: "List the test files that a diff can affect",
  },
  "Set up a project": {
    init: "Write a config, and have the runner restore mocks and run owner files",
    new: "Start an owner file for a function",
  },
  "Test the tests": {
    mutate: "Run the suite, then see whether it notices planted bugs",
    targets: "Pick a fair set of functions for comparing test writers",
    agent: "Drive your own coding agent, and keep only the work that passes the gates",
    compare: "Compare two test writers over several reports a side",
  },
  "Guard against coding agents": {
    verify: "Re-run HEAD from a clean checkout, and compare its tests with a base",
    lock: "Freeze tests in proofline.lock",
    mcp: "Give a coding agent these facts as an MCP server, on standard input and output",
    hook: "Answer a coding agent's hook",
    watchdog: "Run a command under a time cap and a silence limit",
    judge: "Have a blind reviewer judge files or the running product against a rubric",
  },
  "Work with the service": {
    serve: "Start the coverage service",
    upload: "Send evidence or coverage files to the service",
    share: "Make, list or revoke links to a report on the service",
    admin: "Manage the service's projects, tokens and backups",
    submit: "Send owner files to the service for review",
    worker: "Take re-run jobs from the service",
  },
};

type Load = (name: string) => Promise<{ define(command: Command): void }>;

export async function programFor(args: string[], load: Load): Promise<Command> {
  const { version } = JSON.parse(readFileSync(distPath("../package.json"), "utf8")) as { version: string };
  const program = new Command("proofline")
    .description('Turns "the tests pass" into facts.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();
  const asked = args[0] === "help" ? args[1] : args[0];
  for (const [task, commands] of Object.entries(COMMANDS_BY_TASK)) {
    program.commandsGroup(`${task}:`);
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).description(summary);
      if (name === asked) (await load(name)).define(command);
    }
  }
  program.commandsGroup("Get help:").helpCommand("help [command]", "Show a command's flags");
  return program;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  console.error(`proofline: ${messageOf(error)}`);
  if (error instanceof UsageError) return EXIT.usage;
  if (process.env.PROOFLINE_DEBUG) console.error(error);
  else console.error("Set PROOFLINE_DEBUG=1 to see where this happened.");
  // A fault of ours says nothing about the code under test, so it must not read as FAIL.
  return EXIT.INCONCLUSIVE;
}

export async function runProgram(args: string[], load: Load): Promise<void> {
  let isLost = false;
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // `proofline … | head` closes the pipe early, which is no fault.
    if (error.code === "EPIPE" || isLost) return;
    isLost = true;
    console.error(`proofline: standard output cannot be written: ${messageOf(error)}. Send it somewhere else.`);
    process.once("exit", () => {
      process.exitCode ||= EXIT.INCONCLUSIVE;
    });
  });
  try {
    await (await programFor(args, load)).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
}
