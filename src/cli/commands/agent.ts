import type { Command } from "commander";
import { defineAssess } from "../agent-assess.ts";
import { defineBuild } from "../agent-build.ts";
import { defineWrite } from "../agent-write.ts";

export function define(command: Command): void {
  defineAssess(command.command("assess").description("Have an agent assess a requirement, a bug or a change"));
  defineWrite(command.command("write").description("Have an agent write tests, and keep those that pass the gates"));
  defineBuild(command.command("build").description("Have agents build what a page of requirements asks, step by step"));
}
