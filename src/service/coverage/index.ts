// Uploads, reports, history, badges and share links: what the rest of the service may use of them.
import type { Task } from "../service.ts";
import { badgeRoutes } from "./api/badges.ts";
import { historyRoutes } from "./api/history.ts";
import { markRoutes } from "./api/marks.ts";
import { reportRoutes } from "./api/reports.ts";
import { shareRoutes } from "./api/shares.ts";
import { testHistoryRoutes } from "./api/test-history.ts";
import { uploadRoutes } from "./api/uploads.ts";
import { convertUploads } from "./convert.ts";
import { commitPages } from "./pages/commit.ts";
import { projectPages } from "./pages/project.ts";
import { projectListPages } from "./pages/project-list.ts";
import { pullRequestPages } from "./pages/pull-request.ts";
import { sharePages } from "./pages/shares.ts";
import { testHistoryPages } from "./pages/test-history.ts";
import { settleCommits } from "./reports.ts";

export const COVERAGE_ROUTES = [
  reportRoutes,
  uploadRoutes,
  historyRoutes,
  testHistoryRoutes,
  badgeRoutes,
  markRoutes,
  shareRoutes,
  projectListPages,
  projectPages,
  testHistoryPages,
  commitPages,
  pullRequestPages,
  sharePages,
];

export const COVERAGE_TASKS: Task[] = [
  { name: "settle", everySeconds: 5, run: settleCommits },
  { name: "convert", everySeconds: 3600, run: convertUploads },
];

export { isComparable, locate, requireBaseline, requireCommit, summarise } from "./reports.ts";
