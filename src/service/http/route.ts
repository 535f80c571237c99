import type { RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { authorize, authorizeService, type Need } from "../access/authorize.ts";
import type { Caller } from "../access/caller.ts";
import type { Service } from "../service.ts";
import type { Project } from "../store/tables.ts";
import type { Scope } from "../store/tokens.ts";
import type { App, Exchange } from "./context.ts";
import { projectField } from "./fields.ts";
import { readJson, readQuery, valid } from "./input.ts";
import { problemSchema } from "./problem.ts";

export const API = "/api/v1";

/** One description both checks a request and writes the OpenAPI document. */
interface Operation<Params, Query, Body, Returns> {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** With `{name}` for each of `params`. */
  path: string;
  summary: string;
  params?: Params;
  query?: Query;
  /** JSON. */
  body?: Body;
  maxBody?: number;
  /** The media type of a body that the handler reads by itself. */
  takes?: string;
  /** JSON. With neither this nor `gives`, the answer is 204. */
  returns?: Returns;
  /** The media type of a Response that the handler makes by itself. */
  gives?: string;
  status?: 200 | 201 | 202;
}

interface Input<Params, Query, Body> {
  c: Exchange;
  service: Service;
  /** Undefined only where no token is needed. */
  caller: Caller | undefined;
  params: z.output<Params>;
  query: z.output<Query>;
  body: z.output<Body>;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a handler with nothing to say has no return statement
type Handler<Given, Returns> = (input: Given) => Promise<z.output<Returns> | Response | void>;
type AnyOperation = Operation<z.ZodObject, z.ZodObject, z.ZodType, z.ZodType>;

function document(app: App, operation: AnyOperation, need: string): void {
  const { method, path, summary, params, query, body, takes, returns, gives, status = 200 } = operation;
  const contentOf = (schema?: z.ZodType, type?: string) =>
    (schema && { "application/json": { schema } }) ?? (type ? { [type]: { schema: z.string() } } : undefined);
  const taken = contentOf(body, takes);
  const given = contentOf(returns, gives);
  app.openAPIRegistry.registerPath({
    method,
    path,
    summary,
    description: `Needs: ${need}.`,
    security: need === "anyone" ? [] : [{ token: [] }],
    request: { params, query, body: taken && { content: taken } },
    responses: {
      [given ? status : 204]: { description: summary, content: given },
      default: { description: "A problem", content: { "application/problem+json": { schema: problemSchema } } },
    },
  } satisfies RouteConfig);
}

/** Access is decided before input is looked at, so a stranger cannot tell a wrong request from a missing project. */
function register(
  app: App,
  operation: AnyOperation,
  admit: (c: Exchange) => Promise<object>,
  handle: Handler<never, z.ZodType>,
): void {
  const { method, path, params, query, body, maxBody, status = 200 } = operation;
  app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
    const input = {
      ...(await admit(c)),
      c,
      service: c.get("service"),
      caller: c.get("caller"),
      params: params && valid(params, c.req.param(), "path"),
      query: query && readQuery(c, query),
      body: body && (await readJson(c, body, maxBody)),
    };
    const answer = await handle(input as never);
    if (answer instanceof Response) return answer;
    return answer === undefined ? c.body(null, 204) : c.json(answer as object, status);
  });
}

/** A route under `/api/v1/projects/{project}`. With `creates`, the admin token makes a missing project. */
export function projectRoute<
  Params extends z.ZodObject,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Returns extends z.ZodType,
>(
  app: App,
  operation: Operation<Params, Query, Body, Returns> & { needs: Need; creates?: boolean },
  handle: Handler<Input<Params, Query, Body> & { project: Project }, NoInfer<Returns>>,
): void {
  const { needs, creates } = operation;
  const placed = { ...operation, path: `${API}/projects/{project}${operation.path}` };
  const params = z.object({ project: projectField, ...operation.params?.shape });
  document(app, { ...placed, params }, needs === "badge" ? "read" : needs);
  register(app, placed, async (c) => ({ project: await authorize(c, needs, creates) }), handle);
}

/** A route under `/api/v1` that is about no one project. */
export function serviceRoute<
  Params extends z.ZodObject,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Returns extends z.ZodType,
>(
  app: App,
  operation: Operation<Params, Query, Body, Returns> & { needs: "anyone" | "admin token" | Scope },
  handle: Handler<Input<Params, Query, Body>, NoInfer<Returns>>,
): void {
  const { needs } = operation;
  const placed = { ...operation, path: API + operation.path };
  document(app, placed, needs);
  register(app, placed, async (c) => (needs === "anyone" ? {} : { caller: authorizeService(c, needs) }), handle);
}
