import { Argument, type Command } from "commander";
import { answerHook, type HookName } from "../../agents/hooks/answer.ts";
import { preTool } from "../../agents/hooks/pre-tool.ts";
import { stop } from "../../agents/hooks/stop.ts";
import { stopEventOf } from "../../agents/hooks/stop-event.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";

export function define(command: Command): void {
  withRoot(command)
    .addArgument(new Argument("<name>", "the hook, whose JSON comes on standard input").choices(["pre-tool", "stop"]))
    .action((name: HookName, flags: RootFlags) => {
      process.exitCode = answerHook(
        name,
        name === "stop" ? (input, projects) => stop(stopEventOf(input, projects)) : preTool,
        flags.root && rootOf(flags),
      );
    });
}
