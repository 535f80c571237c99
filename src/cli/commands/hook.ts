import { Argument, type Command } from "commander";
import type { HookName } from "../../agents/hooks/dialects/dialect.ts";
import { answerPreTool } from "../../agents/hooks/pre-tool.ts";
import { answerStop } from "../../agents/hooks/stop-event.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";

export function define(command: Command): void {
  withRoot(command)
    .addArgument(new Argument("<name>", "the hook, whose JSON comes on standard input").choices(["pre-tool", "stop"]))
    .action((name: HookName, flags: RootFlags) =>
      (name === "stop" ? answerStop : answerPreTool)(flags.root && rootOf(flags)),
    );
}
