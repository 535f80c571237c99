// Routes about the service itself.
import { sql } from "kysely";
import { authorizeService } from "../access/authorize.ts";
import type { App } from "./context.ts";
import { Problem } from "./problem.ts";
import { API } from "./route.ts";

export function healthRoute(app: App): void {
  app.get("/healthz", async (c) => {
    const { db, stopping } = c.get("service");
    if (stopping.signal.aborted) throw new Problem(503, "The service is shutting down.");
    await sql`select 1`.execute(db);
    return c.json({ status: "ready" });
  });
}

export function operationRoutes(app: App): void {
  app.get("/metrics", async (c) => {
    authorizeService(c, "metrics");
    const { registry } = c.get("service").metrics;
    return c.body(await registry.metrics(), 200, { "content-type": registry.contentType });
  });

  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  let document: object | undefined;
  app.get(`${API}/openapi.json`, (c) => {
    document ??= app.getOpenAPI31Document({ openapi: "3.1.0", info: { title: "Proofline", version: "1" } });
    return c.json(document);
  });
}
