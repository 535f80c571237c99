import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Caller } from "../access/caller.ts";
import type { Service } from "../service.ts";

export interface Env {
  /** Absent where a test calls the app with no socket. */
  Bindings: { incoming?: { socket: { remoteAddress?: string } } };
  Variables: { service: Service; caller: Caller | undefined };
}
export type App = OpenAPIHono<Env>;
export type Exchange = Context<Env>;

/** Where readers reach this service, with no `/` at the end. */
export function originOf(c: Exchange): string {
  const { publicUrl, trustProxy } = c.get("service").settings;
  if (publicUrl) return publicUrl;
  const { origin, host } = new URL(c.req.url);
  return trustProxy && c.req.header("x-forwarded-proto") === "https" ? `https://${host}` : origin;
}

/** Only the last forwarded address is the proxy's own word: the client wrote the others. */
export function addressOf(c: Exchange): string {
  const forwarded = c.get("service").settings.trustProxy && c.req.header("x-forwarded-for")?.split(",").at(-1)?.trim();
  return forwarded || (c.env?.incoming?.socket.remoteAddress ?? "unknown");
}
