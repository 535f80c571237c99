import { expect, test } from "vitest";
import { agentFor } from "../../../../src/cli/agent-flags.ts";
import { configSchema } from "../../../../src/model/config.ts";

const config = configSchema.parse({ agents: { writer: { acp: "w", stall: 5 }, default: { command: "d" } } });

test("the flags go before the role's agent, and that before the default", () => {
  expect(agentFor("writer", { rounds: 1, agent: "f" }, config)).toEqual({ command: "f" });
  expect(agentFor("writer", { rounds: 1, stall: 9 }, config)).toEqual({ acp: "w", stall: 9 });
  expect(agentFor("builder", { rounds: 1 }, config)).toEqual({ command: "d" });
});

test("no agent, or an empty command, is refused", () => {
  expect(() => agentFor("writer", { rounds: 1 }, configSchema.parse({}))).toThrow("Give --agent or --acp");
  expect(() => agentFor("writer", { rounds: 1, acp: " " }, config)).toThrow("--acp is empty");
});
