import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { messageOf } from "../model/errors.ts";
import { accessPages } from "./access/access-page.ts";
import { authenticate } from "./access/authenticate.ts";
import { memberRoutes } from "./access/member-routes.ts";
import { projectRoutes } from "./access/project-routes.ts";
import { settingsPages } from "./access/settings-page.ts";
import { signInPages } from "./access/sign-in-page.ts";
import { tokenRoutes } from "./access/token-routes.ts";
import { trustRoutes } from "./access/trust-routes.ts";
import { COVERAGE_ROUTES } from "./coverage/index.ts";
import { assetRoute } from "./http/assets.ts";
import type { App, Env, Exchange } from "./http/context.ts";
import { healthRoute, operationRoutes } from "./http/operation-routes.ts";
import { Problem, problemBody, problemOf } from "./http/problem.ts";
import { problemPage } from "./http/problem-page.ts";
import { REVIEW_ROUTES } from "./review/index.ts";
import type { Service } from "./service.ts";

const ROUTES: ((app: App) => void)[] = [
  ...COVERAGE_ROUTES,
  ...REVIEW_ROUTES,
  projectRoutes,
  tokenRoutes,
  operationRoutes,
  signInPages,
  settingsPages,
  memberRoutes,
  trustRoutes,
  accessPages,
];

/** Logs the route's pattern and never the path, which may be a share link. */
function observe(service: Service): MiddlewareHandler<Env> {
  return async (c, next) => {
    const began = performance.now();
    c.set("service", service);
    c.header("x-content-type-options", "nosniff");
    c.header("referrer-policy", "same-origin");
    c.header("cache-control", "no-store");
    await next();
    const milliseconds = performance.now() - began;
    const { method } = c.req;
    const { status } = c.res;
    const route = routePath(c);
    service.metrics.requests.inc({ method, route, status });
    service.metrics.requestSeconds.observe({ route }, milliseconds / 1000);
    if (route === "/healthz" && status === 200) return;
    const { project, sha } = status < 400 || status === 422 ? (c.req.param() as Record<string, string>) : {};
    const ms = Math.round(milliseconds);
    service.log("info", "request", { method, route, status, ms, project, sha, caller: c.get("caller")?.name });
  };
}

async function answerProblem(error: unknown, c: Exchange): Promise<Response> {
  const problem = problemOf(error);
  if (problem !== error) {
    const stack = problem.status === 500 ? (error as Error).stack : undefined;
    c.get("service").log("error", "failure", { route: routePath(c), cause: messageOf(error), stack });
  }
  for (const [name, value] of Object.entries(problem.headers)) c.header(name, value);
  if (!c.req.path.startsWith("/api/") && c.req.header("accept")?.includes("text/html")) return problemPage(c, problem);
  return c.body(JSON.stringify(problemBody(problem)), problem.status, { "content-type": "application/problem+json" });
}

export function createApp(service: Service): App {
  const app: App = new OpenAPIHono<Env>();
  app.use(observe(service));
  healthRoute(app);
  assetRoute(app);
  app.use(authenticate(service));
  for (const addRoutes of ROUTES) addRoutes(app);
  app.notFound((c) => {
    // Hono's own middleware redirects to a whole address, which is wrong behind a proxy.
    const { pathname, search } = new URL(c.req.url);
    if (c.req.method === "GET" && /^\/p\/.+\/$/.test(pathname)) return c.redirect(pathname.slice(0, -1) + search);
    const next = c.req.path.startsWith("/api/") ? "/api/v1/openapi.json lists the API." : "Check that it is whole.";
    return answerProblem(new Problem(404, `There is nothing at this address. ${next}`), c);
  });
  app.onError(answerProblem);
  return app;
}
