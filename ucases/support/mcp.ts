import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { CLI, userEnvironment } from "./cli.ts";

/** The SDK's own client on the built command, for one test. `heard` gets all that the server says, on either stream. */
export async function connect(root: string) {
  const env = userEnvironment({ NODE_EXTRA_CA_CERTS: undefined }) as Record<string, string>;
  const args = [CLI, "mcp", "--root", root];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: "pipe" });
  const client = new Client({ name: "tests", version: "1" });
  const heard: string[] = [];
  const errors: Error[] = [];
  transport.stderr?.on("data", (chunk) => heard.push(String(chunk)));
  transport.onmessage = (message) => heard.push(JSON.stringify(message));
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From here on, the client holds each result to its tool's schema.
  const { tools } = await client.listTools();

  async function call(name: string, args?: Record<string, unknown>, options = {}) {
    const reply = await client.callTool({ name, arguments: args }, undefined, { timeout: 200_000, ...options });
    return { isError: reply.isError ?? false, text: reply.content[0].text, result: reply.structuredContent };
  }
  return { client, transport, tools, call, heard, errors };
}
