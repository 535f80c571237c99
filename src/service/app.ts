import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { messageOf } from "../model/errors.ts";
import { authenticate } from "./access/authenticate.ts";
import { projectRoutes } from "./access/project-routes.ts";
import { settingsPages } from "./access/settings-page.ts";
import { signInPages } from "./access/sign-in-page.ts";
import { tokenRoutes } from "./access/token-routes.ts";
import { badgeRoutes } from "./coverage/api/badges.ts";
import { historyRoutes } from "./coverage/api/history.ts";
import { markRoutes } from "./coverage/api/marks.ts";
import { reportRoutes } from "./coverage/api/reports.ts";
import { shareRoutes } from "./coverage/api/shares.ts";
import { uploadRoutes } from "./coverage/api/uploads.ts";
import { commitPages } from "./coverage/pages/commit.ts";
import { projectPages } from "./coverage/pages/project.ts";
import { projectListPages } from "./coverage/pages/project-list.ts";
import { sharePages } from "./coverage/pages/shares.ts";
import { assetRoute } from "./http/assets.ts";
import type { App, Env, Exchange } from "./http/context.ts";
import { problemPage } from "./http/layout.ts";
import { healthRoute, operationRoutes } from "./http/operation-routes.ts";
import { Problem, problemBody, problemOf } from "./http/problem.ts";
import { candidatePages } from "./review/candidate-page.ts";
import { jobRoutes } from "./review/pool/job-routes.ts";
import { workerRoutes } from "./review/pool/worker-routes.ts";
import { queuePages } from "./review/queue-page.ts";
import { repositoryRoutes } from "./review/repository/routes.ts";
import { candidateRoutes } from "./review/routes.ts";
import { assetRoutes } from "./review/watch/routes.ts";
import type { Service } from "./service.ts";

const ROUTES: ((app: App) => void)[] = [
  reportRoutes,
  uploadRoutes,
  historyRoutes,
  badgeRoutes,
  markRoutes,
  shareRoutes,
  projectRoutes,
  tokenRoutes,
  operationRoutes,
  repositoryRoutes,
  candidateRoutes,
  workerRoutes,
  jobRoutes,
  assetRoutes,
  queuePages,
  candidatePages,
  signInPages,
  projectListPages,
  projectPages,
  commitPages,
  sharePages,
  settingsPages,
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
    const [{ method }, { status }, route] = [c.req, c.res, routePath(c)];
    service.metrics.count("proofline_requests_total", `method="${method}",route="${route}",status="${status}"`);
    service.metrics.observe("proofline_request_seconds", `route="${route}"`, milliseconds / 1000);
    if (route === "/healthz" && status === 200) return;
    const { project, sha } = status < 400 || status === 422 ? (c.req.param() as Record<string, string>) : {};
    const ms = Math.round(milliseconds);
    service.log("info", "request", { method, route, status, ms, project, sha, caller: c.get("caller")?.name });
  };
}

function answerProblem(error: unknown, c: Exchange): Response {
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
  app.notFound((c) =>
    answerProblem(new Problem(404, "There is nothing at this address. /api/v1/openapi.json lists the API."), c),
  );
  app.onError(answerProblem);
  return app;
}
