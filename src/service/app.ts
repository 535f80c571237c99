import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { messageOf } from "../model/errors.ts";
import { authenticate } from "./access/authenticate.ts";
import { badgeRoutes } from "./api/badges.ts";
import { historyRoutes } from "./api/history.ts";
import { markRoutes } from "./api/marks.ts";
import { healthRoute, operationRoutes } from "./api/operation.ts";
import { projectRoutes } from "./api/projects.ts";
import { reportRoutes } from "./api/reports.ts";
import { shareRoutes } from "./api/shares.ts";
import { tokenRoutes } from "./api/tokens.ts";
import { uploadRoutes } from "./api/uploads.ts";
import type { App, Env, Exchange } from "./http/context.ts";
import { Problem, problemBody, problemOf } from "./http/problem.ts";
import { assetRoute } from "./pages/assets.ts";
import { commitPages } from "./pages/commit.ts";
import { problemPage } from "./pages/layout.ts";
import { projectPages } from "./pages/project.ts";
import { projectListPages } from "./pages/project-list.ts";
import { settingsPages } from "./pages/settings.ts";
import { sharePages } from "./pages/shares.ts";
import { signInPages } from "./pages/sign-in.ts";
import { jobRoutes } from "./pool/job-routes.ts";
import { workerRoutes } from "./pool/worker-routes.ts";
import { repositoryRoutes } from "./repository/routes.ts";
import { candidatePages } from "./review/candidate-page.ts";
import { queuePages } from "./review/queue-page.ts";
import { candidateRoutes } from "./review/routes.ts";
import type { Service } from "./service.ts";
import { assetRoutes } from "./watch/routes.ts";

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
