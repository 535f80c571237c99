import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createAdaptorServer } from "@hono/node-server";
import { messageOf, UsageError } from "../model/errors.ts";
import { createApp } from "./app.ts";
import { closeService, type Service } from "./service.ts";
import { ensureAdminToken } from "./store/tokens.ts";
import { runTasks } from "./tasks.ts";

/** Under the 30 s that Kubernetes allows between SIGTERM and SIGKILL. */
const DRAIN_LIMIT = 25_000;

export interface Running {
  url: string;
  /** Where this start made the admin token. It cannot be had again. */
  newAdminToken?: string;
  /** Takes no new request, finishes those under way, and closes the service. */
  stop(): Promise<void>;
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new UsageError(`Cannot listen on port ${port} of ${host}: ${cause}. Choose another with --port or --host.`);
  }
  const reachable = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`;
}

async function drain(server: Server, tasks: Promise<void>): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  // A kept-alive connection becomes idle only once its request has been answered.
  const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
  const limit = new AbortController();
  await Promise.race([Promise.all([closed, tasks]), sleep(DRAIN_LIMIT, undefined, limit).catch(() => {})]);
  limit.abort();
  clearInterval(closeIdle);
  server.closeAllConnections();
}

export async function startServer(service: Service, host: string, port: number): Promise<Running> {
  const server = createAdaptorServer({ fetch: createApp(service).fetch }) as Server;
  // Longer than a load balancer's usual 60 s, so that it never sends on a connection that we are closing.
  server.keepAliveTimeout = 65_000;
  try {
    const url = await listen(server, host, port);
    // Only now: a token made before a start that fails would never be shown.
    const made = service.adminHash ? undefined : await ensureAdminToken(service.db);
    service.adminHash ??= made?.hash;
    const tasks = runTasks(service);
    service.log("info", "listening", { url });
    const stop = async (): Promise<void> => {
      service.log("info", "stopping");
      service.stopping.abort();
      await drain(server, tasks);
      await closeService(service);
      service.log("info", "stopped");
    };
    return { url, newAdminToken: made?.secret, stop };
  } catch (error) {
    server.close();
    await closeService(service);
    throw error;
  }
}
