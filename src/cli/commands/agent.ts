import type { Command } from "commander";
import { defineWrite } from "../agent-write.ts";

export function define(command: Command): void {
  defineWrite(command.command("write").description("Have an agent write tests, and keep those that pass the gates"));
}
