import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";

/** No label holds a user's text. */
export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics() {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> =>
    new Counter({ name, help, labelNames, registers: [registry] });
  return {
    registry,
    requests: counter("proofline_requests_total", "Requests answered.", "method", "route", "status"),
    requestSeconds: new Histogram({
      name: "proofline_request_seconds",
      help: "Time to answer a request.",
      labelNames: ["route"],
      buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
      registers: [registry],
    }),
    uploads: counter("proofline_uploads_total", "Uploads received.", "result"),
    jobs: counter("proofline_jobs_total", "Jobs of the pool that ended.", "state"),
    ingests: counter("proofline_ingests_total", "Approved candidates that were pushed, or could not be.", "result"),
    taskFailures: counter("proofline_task_failures_total", "Background tasks that threw.", "task"),
  };
}
