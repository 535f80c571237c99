// A scripted model on loopback, in the streaming form of OpenAI's chat completions, and a real agent that uses it.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { installed } from "../../scripts/installed.mjs";
import { listen } from "./loopback.ts";
import { scratch } from "./scratch.ts";

export interface Message {
  role: string;
  content: unknown;
}
/** A model often says something before it calls a tool. */
export type Move = { say: string } | { say?: string; tool: string; input: object };

function chunksFor(move: Move): object[] {
  const words = move.say?.split(/(?<= )/).map((content) => ({ delta: { content } })) ?? [];
  if (!("tool" in move)) return [...words, { delta: {}, finish_reason: "stop" }];
  const called = { name: move.tool, arguments: JSON.stringify(move.input) };
  const call = { index: 0, id: crypto.randomUUID(), type: "function", function: called };
  return [...words, { delta: { tool_calls: [call] } }, { delta: {}, finish_reason: "tool_calls" }];
}

/** Answers each request with the next move. `requests` holds the conversation that each one sent. */
export async function scriptedModel(moves: readonly Move[]): Promise<{ url: string; requests: Message[][] }> {
  const requests: Message[][] = [];
  const url = await listen(async (request, response) => {
    const { messages } = (await json(request)) as { messages: Message[] };
    const move = moves[requests.push(messages) - 1];
    if (!move) return void response.writeHead(400).end("The script has no more moves.");
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of chunksFor(move))
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...chunk }] })}\n\n`);
    response.end("data: [DONE]\n\n");
  });
  return { url, requests };
}

/** The command for `--acp`: pi, with an empty environment, a scratch home, and no model but the one at `url`. */
export function piCommand(url: string): string {
  // The last pair that runs on Node 20.
  const bin = join(installed("@mariozechner/pi-coding-agent@0.73.1", "pi-acp@0.0.24"), "node_modules/.bin");
  const provider = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] };
  const settings = { defaultProvider: "loopback", defaultModel: "scripted", quietStartup: true };
  const home = scratch({
    ".pi/agent/models.json": JSON.stringify({ providers: { loopback: provider } }),
    ".pi/agent/settings.json": JSON.stringify({ ...settings, enableInstallTelemetry: false }),
  });
  // The adapter's own update check has no switch, but it needs pi and npm on the PATH. So that holds only Node.
  const path = scratch();
  symlinkSync(process.execPath, join(path, "node"));
  const quiet = "PI_OFFLINE=1 PI_SKIP_VERSION_CHECK=1 PI_TELEMETRY=0";
  return `env -i HOME="${home}" PATH="${path}" ${quiet} PI_ACP_PI_COMMAND="${bin}/pi" "${bin}/pi-acp"`;
}
