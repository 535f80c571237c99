// The critic's way to the browser. It is copied into the critic's folder as browser.mjs, so it names no path of the
// project and can import no package. `TOOL [JSON]` makes one call, and `--mcp` relays MCP on the standard streams.
import { readFileSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";

const { url } = JSON.parse(readFileSync(new URL("browser.json", import.meta.url), "utf8")) as { url: string };

function post(body: string): Promise<string> {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: "POST", headers, agent: false }, resolve).on("error", reject).end(body);
  }).then(text);
}

async function callOnce(name: string, input: string): Promise<void> {
  const params = { name, arguments: JSON.parse(input) };
  const reply = await post(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }));
  const { result } = JSON.parse(reply) as { result?: CallToolResult };
  if (!result) throw new Error("The call was refused");
  for (const part of result.content) {
    if (part.type === "text") (result.isError ? console.error : console.log)(part.text);
    if (part.type !== "image") continue;
    writeFileSync("screenshot.png", part.data, "base64");
    console.log("Saved as screenshot.png.");
  }
  if (result.isError) process.exitCode = 1;
}

function fail(error: Error): never {
  console.error(`${error.message}. Usage: node browser.mjs TOOL ['{"argument": "value"}']`);
  process.exit(2);
}

const [name = "", input = "{}"] = process.argv.slice(2);
if (name === "--mcp") {
  createInterface({ input: process.stdin }).on("line", (line) => {
    if (line.trim()) post(line).then((reply) => reply && console.log(reply), fail);
  });
} else callOnce(name, input).catch(fail);
