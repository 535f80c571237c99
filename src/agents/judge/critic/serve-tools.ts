// Serves the browser's tools by MCP, on loopback and behind a token. The server is in our process, so what it records
// is not the critic's word.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { TOOLS } from "./tools.ts";
import type { Visit } from "./visit.ts";

export async function serveTools(call: Visit["call"]): Promise<{ url: string; close(): void }> {
  const path = `/${randomUUID()}`;
  const tools = TOOLS.map(({ name, description, input }) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input),
  }));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url !== path || request.method !== "POST") return void response.writeHead(404).end();
    // Not McpServer, which would refuse a wrong call before we could log it.
    const server = new Server({ name: "browser", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => call(params.name, params.arguments ?? {}));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    response.on("close", () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }

  const http = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}${path}`,
    close: () => http.close().closeAllConnections(),
  };
}
