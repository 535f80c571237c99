// One prompt in one new session: https://agentclientprotocol.com/protocol/prompt-turn
import { setTimeout as sleep } from "node:timers/promises";
import {
  type McpServer as AcpServer,
  type ClientContext,
  type InitializeResponse,
  methods,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  type PromptResponse,
  RequestError,
  type StopReason,
} from "@agentclientprotocol/sdk";
import { UsageError } from "../../../../model/errors.ts";
import type { Call, McpServer } from "../driver.ts";

/** Long enough for `npx` to fetch the agent. A program that waits for a person to type would never answer. */
const GREETING_SECONDS = 120;
const AUTH_REQUIRED = RequestError.authRequired().code;

const UNFINISHED: Record<Exclude<StopReason, "end_turn">, string> = {
  max_tokens: "it ran out of tokens",
  max_turn_requests: "it reached its limit of model requests",
  refusal: "it refused the task",
  cancelled: "it cancelled the task",
};

const pairs = (table: Record<string, string> = {}): { name: string; value: string }[] =>
  Object.entries(table).map(([name, value]) => ({ name, value }));

function serverFor(server: McpServer, { agentCapabilities }: InitializeResponse, { command }: Call): AcpServer {
  if (!("url" in server)) return { ...server, args: server.args ?? [], env: pairs(server.env) };
  if (agentCapabilities?.mcpCapabilities?.http) return { ...server, type: "http", headers: pairs(server.headers) };
  throw new UsageError(
    `The agent \`${command}\` takes no MCP server over HTTP, and this task needs one. Use another agent.`,
  );
}

function describeError({ message, data }: RequestError): string {
  const more = data === undefined || data === null ? "" : ` (${JSON.stringify(data)})`;
  return `${message}${more}`.slice(0, 800);
}

async function greet(agent: ClientContext, name: string): Promise<InitializeResponse> {
  const clientCapabilities = { fs: { readTextFile: true, writeTextFile: true }, terminal: false };
  const said = await Promise.race([
    agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, clientCapabilities }),
    sleep(GREETING_SECONDS * 1000, "silent" as const, { ref: false }),
  ]);
  if (said !== "silent") return said as InitializeResponse;
  throw new UsageError(
    `${name} did not answer in ${GREETING_SECONDS} s. If it does not speak the Agent Client Protocol, use --agent.`,
  );
}

/** Gives why the agent did not finish, if it did not. `onPrompt` gets the function that cancels the prompt. */
export async function converse(
  agent: ClientContext,
  call: Call,
  onPrompt: (cancel: () => Promise<void>) => void,
): Promise<string | undefined> {
  const name = `The agent \`${call.command}\``;
  let hello: InitializeResponse | undefined;
  let hasSession = false;
  try {
    const said = await greet(agent, name);
    hello = said;
    if (said.protocolVersion !== PROTOCOL_VERSION) {
      throw new UsageError(
        `${name} speaks version ${said.protocolVersion} of the Agent Client Protocol, and Proofline speaks ${PROTOCOL_VERSION}. Upgrade the older one, or use --agent.`,
      );
    }
    const mcpServers = call.mcpServers.map((server) => serverFor(server, said, call));
    const { sessionId }: NewSessionResponse = await agent.request(methods.agent.session.new, {
      cwd: call.cwd,
      mcpServers,
    });
    hasSession = true;
    onPrompt(() => agent.notify(methods.agent.session.cancel, { sessionId }));
    const prompt = [{ type: "text" as const, text: call.prompt }];
    const { stopReason }: PromptResponse = await agent.request(methods.agent.session.prompt, { sessionId, prompt });
    return stopReason === "end_turn" ? undefined : (UNFINISHED[stopReason] ?? `it stopped with "${stopReason}"`);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (error.code === AUTH_REQUIRED) {
      const ways = hello?.authMethods?.map((way) => way.description ?? way.name).join("; ");
      throw new UsageError(
        `${name} is not signed in: ${error.message}\nSign in with the agent's own command${ways ? ` (${ways})` : ""}, and run this again.`,
      );
    }
    if (hasSession) return `it answered with an error: ${describeError(error)}`;
    throw new UsageError(
      `${name} opened no session: ${describeError(error)}. Check its settings. If it does not speak the Agent Client Protocol, use --agent.`,
    );
  }
}
