// A scripted critic that speaks ACP to Proofline and MCP to the browser, both by hand.
// Its argument is a file with a list of [tool, input]. It says each result as a line of JSON, and then a pass.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
let server;

async function play() {
  const child = spawn(server.command, server.args);
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function request(method, params) {
    child.stdin.write(line({ id: 1, method, params }));
    return JSON.parse((await replies.next()).value).result;
  }
  const clientInfo = { name: "critic", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  child.stdin.write(line({ method: "notifications/initialized" }));
  const tools = (await request("tools/list")).tools.map(({ name }) => name);
  const results = [];
  for (const [name, input] of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
    const { content } = await request("tools/call", { name, arguments: input });
    results.push(content.map(({ text, data }) => text ?? data.slice(0, 5)).join("\n"));
  }
  child.stdin.end();
  return `${JSON.stringify({ tools, files: readdirSync("."), results })}\nVERDICT: PASS`;
}

for await (const text of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(text);
  if (method === "session/new") server = params.mcpServers[0];
  if (method === "session/prompt") {
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: await play() } };
    process.stdout.write(line({ method: "session/update", params: { sessionId: "s", update } }));
  }
  process.stdout.write(line({ id, result: { protocolVersion: 1, sessionId: "s", stopReason: "end_turn" } }));
}
